import type { JSX } from 'preact';
import { useMemo, useState } from 'preact/hooks';
import { arrowOf, motifArrows } from '../../../shared/src/arrows';
import { type Pass, START_FEN } from '../../../shared/src/protocol';
import { ROOT, treeAt } from '../../../shared/src/tree';
import { scoreText } from '../../../shared/src/words';
import { download } from '../import/files';
import { Editor } from '../parts/Editor';
import { Fold, Select, Switch, useAttempt } from '../parts/forms';
import { SearchLog } from '../parts/SearchLog';
import { Loader, StudyBoard, StudyMoves, VerdictCard } from '../parts/StudyBoard';
import type { App } from '../state/app';
import type { Study } from '../state/study';

export function Analyse({ app }: { app: App }): JSX.Element {
  const { study } = app;
  const [isEditing, setEditing] = useState(false);
  // Kept from one pass to the next, so that a long game is not drawn again for each.
  const moves = useMemo(() => <StudyMoves study={study} />, []);
  if (isEditing) {
    const use = (start: string): void => {
      study.open(treeAt(app.services.rules('position', { game: { start, moves: [] } }).fen));
      setEditing(false);
    };
    return (
      <Editor
        fen={study.position.value.fen}
        orientation={study.orientation.value}
        onDone={use}
        onCancel={() => setEditing(false)}
      />
    );
  }
  const pass = study.passes.value.at(-1);
  const arrows = [
    ...(pass?.lines.map(({ move }, rank) => arrowOf(move.uci, rank === 0 ? 'best' : 'other')) ??
      []),
    ...(pass?.explanation ? motifArrows(pass.explanation, 'line', 0) : []),
  ];
  return (
    <StudyBoard app={app} arrows={arrows} standing={pass?.lines[0]} pass={pass}>
      <Lines study={study} pass={pass} />
      <VerdictCard app={app} />
      {moves}
      <Fold title="Load, set up and share" isOpen={study.tree.peek().nodes.length === 1}>
        <Loader study={study} />
        <Actions app={app} onEdit={() => setEditing(true)} />
      </Fold>
      <Fold title="What the position is made of">
        {study.prohibition.value ?? <Terms app={app} />}
      </Fold>
      <Fold title="Search log">
        <SearchLog passes={study.passes.value} />
      </Fold>
    </StudyBoard>
  );
}

function Lines({ study, pass }: { study: Study; pass?: Pass }): JSX.Element {
  const { lines, isOn } = study.options.value;
  return (
    <div class="card lines">
      <div class="row spread">
        <Switch label="Engine" isOn={isOn} onChange={(isOn) => study.configure({ isOn })} />
        <Select
          label="Lines"
          value={lines}
          choices={[1, 2, 3, 4, 5]}
          onChange={(lines) => study.configure({ lines })}
        />
      </div>
      {isOn && (
        <p class="caption">
          {pass?.explanation && (
            <>
              <strong>{pass.explanation.san}</strong> {pass.explanation.caption}
            </>
          )}
        </p>
      )}
      {Array.from({ length: isOn ? lines : 0 }, (_, rank) => {
        const line = pass?.lines[rank];
        if (!line) return <div key={rank} class="line" />;
        return (
          <button
            key={rank}
            class="line"
            data-move={line.move.uci}
            title={line.text}
            onClick={() => study.play(line.move)}
          >
            <strong>{scoreText(line.score)}</strong> {line.text}
          </button>
        );
      })}
    </div>
  );
}

function Actions({ app, onEdit }: { app: App; onEdit(): void }): JSX.Element {
  const { study } = app;
  const [note, setNote] = useState('');
  const attempt = useAttempt();
  const copy = async (name: string, text: string): Promise<void> => {
    const isCopied = await navigator.clipboard?.writeText(text).then(
      () => true,
      () => false,
    );
    setNote(isCopied ? `The ${name} is copied.` : text);
  };
  const playOn = (): void => {
    app.match.begin(study.position.value.fen, study.position.value.turn);
    app.show('play');
  };
  const actions: Record<string, () => unknown> = {
    'Set up': onEdit,
    'New board': () => study.open(treeAt(START_FEN)),
    'Play from here': playOn,
    'Copy FEN': () => copy('FEN', study.position.value.fen),
    'Copy link': () => copy('link', app.link()),
    'Export PGN': () => download('analysis.pgn', [study.pgn()]),
    'Save to library': async () =>
      (await app.shelf.save(study.pgn())) && setNote('The game is saved.'),
  };
  return (
    <>
      <div class="row">
        {Object.entries(actions).map(([name, act]) => (
          <button key={name} onClick={() => attempt.run(act)}>
            {name}
          </button>
        ))}
        <button disabled={study.at.value === ROOT} onClick={() => study.deleteMove()}>
          Delete from here
        </button>
      </div>
      {attempt.message}
      <p class="faint note" role="status">
        {note}
      </p>
    </>
  );
}

/** A term of this size fills its half of the row. */
const FULL_BAR_CENTIPAWNS = 200;

function Terms({ app }: { app: App }): JSX.Element {
  const game = app.study.game.value;
  const terms = useMemo(
    () => app.services.rules('terms', { game }).filter(({ cp }) => cp !== 0),
    [game],
  );
  return (
    <>
      <p class="faint">
        The classical evaluation, in pawns for White. It looks at no move, so it can differ from the
        engine.
      </p>
      <table class="terms">
        <tbody>
          {terms.map(({ topic, cp }) => {
            const width = Math.min(50, (50 * Math.abs(cp)) / FULL_BAR_CENTIPAWNS);
            return (
              <tr key={topic}>
                <th scope="row">{topic}</th>
                <td>{scoreText({ cp })}</td>
                <td class="term-bar">
                  <div style={{ width: `${width}%`, marginLeft: `${cp < 0 ? 50 - width : 50}%` }} />
                </td>
              </tr>
            );
          })}
        </tbody>
      </table>
    </>
  );
}
