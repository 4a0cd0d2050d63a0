import type { JSX } from 'preact';
import { useMemo } from 'preact/hooks';
import { motifArrows, suggestionArrows } from '../../../shared/src/arrows';
import type { Move } from '../../../shared/src/protocol';
import { turnOf } from '../../../shared/src/tree';
import { capital } from '../../../shared/src/words';
import { Board } from '../parts/Board';
import { MoveField } from '../parts/forms';
import { Table } from '../parts/Table';
import type { App } from '../state/app';

export function Practise({ app }: { app: App }): JSX.Element {
  const { drill } = app;
  const [exercise, stage, game] = [drill.current.value, drill.stage.value, drill.game.value];
  const [index, count] = [drill.index.value, drill.exercises.value.length];
  const made = 'move' in stage ? stage.move?.uci : undefined;
  const position = useMemo(
    () => app.services.rules('position', { game: { ...game, moves: made ? [made] : [] } }),
    [game, stage],
  );
  const leave = <button onClick={() => app.show(app.origin)}>Back to the {app.origin}</button>;
  if (!exercise) {
    return (
      <div class="card stack page">
        <h2>
          You found {drill.score} of {count} at the first try.
        </h2>
        <div class="row">{leave}</div>
      </div>
    );
  }
  const prohibition = app.services.overseer.prohibition(exercise.fen);
  if (prohibition) {
    return (
      <div class="card stack page">
        <p>{prohibition}</p>
        <div class="row">
          <button onClick={() => drill.turnTo(index + 1)}>Skip</button>
          {leave}
        </div>
      </div>
    );
  }
  const answer = (move: Move): void => drill.answer(move);
  const isAsking = stage.is === 'asking';
  const isOver = 'explanation' in stage;
  const arrows =
    stage.is === 'shown'
      ? suggestionArrows(stage.explanation)
      : isOver
        ? motifArrows(stage.explanation, 'line', 0)
        : [];
  return (
    <Table
      board={
        <Board
          position={position}
          orientation={turnOf(exercise.fen)}
          lastMove={made}
          arrows={arrows}
          onMove={isAsking ? answer : undefined}
        />
      }
      under={
        <div class="row controls">
          <MoveField
            rules={app.services.rules}
            game={game}
            refusal={isAsking ? undefined : 'go on to the next one'}
            onMove={answer}
          />
        </div>
      }
    >
      <div class="card stack">
        <h2>
          Mistake {index + 1} of {count}
        </h2>
        <p>
          {capital(turnOf(exercise.fen))} played <strong>{exercise.san}</strong> here. Find a better
          move.
        </p>
        <p class="caption">
          {isOver && (
            <>
              <strong>
                {stage.is === 'solved' && 'Right: '}
                {stage.explanation.san}.
              </strong>{' '}
              {stage.explanation.caption}
            </>
          )}
          {isAsking ? stage.remark : !isOver && 'Looking…'}
        </p>
        <div class="row">
          <button class={isOver ? 'primary' : ''} onClick={() => drill.turnTo(index + 1)}>
            {isOver ? 'Next' : 'Skip'}
          </button>
          <button disabled={!isAsking} onClick={() => drill.reveal()}>
            Show the answer
          </button>
          {leave}
        </div>
      </div>
    </Table>
  );
}
