/** What the analysis and the review share: the board, moving about, the verdict and loading a game. */

import type { ComponentChildren, JSX } from 'preact';
import { useEffect, useState } from 'preact/hooks';
import type { Arrow } from '../../../shared/src/arrows';
import type { Pass, Verdict } from '../../../shared/src/protocol';
import { moveNumber, nodeAt, ROOT, tagOf } from '../../../shared/src/tree';
import { capital, scoreText, SIGNS } from '../../../shared/src/words';
import { readText } from '../import/files';
import type { App } from '../state/app';
import type { Study } from '../state/study';
import { Board } from './Board';
import { FileButton, Form, MoveField, useAttempt, VERBATIM } from './forms';
import { Moves } from './Moves';
import { Stats } from './SearchLog';
import { EvalBar, type Standing, Table } from './Table';

interface Props {
  app: App;
  arrows: Arrow[];
  standing?: Standing;
  pass?: Pass;
  children: ComponentChildren;
}

function keysOf(study: Study): Record<string, () => void> {
  return {
    ArrowLeft: () => study.back(),
    ArrowRight: () => study.forward(),
    ArrowUp: () => study.sideways(-1),
    ArrowDown: () => study.sideways(1),
    Home: () => study.goTo(ROOT),
    End: () => study.toEnd(),
    f: () => study.flip(),
  };
}

const BUTTONS = [
  ['Home', 'To the start', '«'],
  ['ArrowLeft', 'Back', '‹'],
  ['ArrowRight', 'Forward', '›'],
  ['End', 'To the end', '»'],
  ['f', 'Flip the board', '⇅'],
] as const;

function isTyping({ target }: Event): boolean {
  return (
    target instanceof Element &&
    target.matches('input:not([type=checkbox], [type=file]), textarea, select')
  );
}

export function StudyBoard({ app, arrows, standing, pass, children }: Props): JSX.Element {
  const { study } = app;
  const [position, orientation, keys] = [
    study.position.value,
    study.orientation.value,
    keysOf(study),
  ];
  useEffect(() => {
    const press = (event: KeyboardEvent): void => {
      const isInEmptyField =
        event.key.startsWith('Arrow') &&
        (event.target as Element).matches('.move-field :placeholder-shown');
      if (
        (isTyping(event) && !isInEmptyField) ||
        event.altKey ||
        event.ctrlKey ||
        event.metaKey ||
        !keys[event.key]
      )
        return;
      event.preventDefault();
      keys[event.key]?.();
    };
    const paste = (event: ClipboardEvent): void => {
      const text = event.clipboardData?.getData('text');
      if (text && !isTyping(event)) void app.open(text, app.view.value);
    };
    const leave = new AbortController();
    addEventListener('keydown', press, leave);
    addEventListener('paste', paste, leave);
    return () => leave.abort();
  }, []);
  return (
    <Table
      bar={<EvalBar standing={standing} result={position.result} orientation={orientation} />}
      board={
        <Board
          position={position}
          orientation={orientation}
          lastMove={nodeAt(study.tree.value, study.at.value).uci}
          arrows={arrows}
          onMove={(move) => study.play(move)}
        />
      }
      under={
        <>
          <div class="row controls">
            <MoveField
              rules={app.services.rules}
              game={study.game.value}
              onMove={(move) => study.play(move)}
            />
            {BUTTONS.map(([key, label, sign]) => (
              <button key={key} class="icon" aria-label={label} title={label} onClick={keys[key]}>
                {sign}
              </button>
            ))}
          </div>
          <Stats
            pass={pass}
            lead={position.ending ? `${capital(position.ending)}.` : pass ? '' : heading(study)}
          />
        </>
      }
    >
      {children}
    </Table>
  );
}

function heading(study: Study): string {
  const [white, black] = ['White', 'Black'].map((side) => tagOf(study.tree.value, side));
  return white || black ? `${white ?? 'White'} – ${black ?? 'Black'}` : '';
}

export function StudyMoves({ study }: { study: Study }): JSX.Element {
  return (
    <Moves
      tree={study.tree.value}
      at={study.at.value}
      verdicts={study.verdicts.value}
      onPick={(id) => study.goTo(id)}
    />
  );
}

/** The verdict on the move that led to the board, with buttons that play out its lines. */
export function VerdictCard({ app }: { app: App }): JSX.Element {
  const { study } = app;
  const at = study.at.value;
  const verdict = study.verdict.value;
  const follow = ({ line, better }: Verdict, isBetter: boolean): void => {
    if (isBetter) study.back();
    study.follow((isBetter ? better : line.slice(1)) ?? []);
  };
  if (study.prohibition.value) return <div class="card verdict">{study.prohibition}</div>;
  if (!verdict) {
    return (
      <div class="card verdict faint">
        {at === ROOT
          ? 'Make a move or step through the game, and the coach will say what each move does.'
          : ''}
      </div>
    );
  }
  return (
    <div class={`card verdict ${verdict.label}`}>
      <p class="headline">
        <strong>
          {moveNumber(verdict.fen)} {verdict.san}
          {SIGNS[verdict.label]}
        </strong>
        <span class="label">{capital(verdict.label)}</span>
        <span class="score">
          {verdict.better && `${scoreText(verdict.best_score)} → `}
          {scoreText(verdict.score)}
        </span>
      </p>
      <p class="caption">{verdict.caption}</p>
      {verdict.better && (
        <div class="row">
          <button onClick={() => follow(verdict, true)}>Better was {verdict.best_san}</button>
          {verdict.line.length > 1 && (
            <button onClick={() => follow(verdict, false)}>What follows</button>
          )}
        </div>
      )}
    </div>
  );
}

export function Loader({ study }: { study: Study }): JSX.Element {
  const [text, setText] = useState('');
  const [note, setNote] = useState('');
  const attempt = useAttempt();
  const load = async (source: string): Promise<void> => {
    const hasMore = await study.load(source);
    setNote(hasMore ? 'This is the first of several games. The library imports them all.' : '');
    setText('');
  };
  return (
    <Form class="stack" onSubmit={() => attempt.run(() => load(text))}>
      <textarea
        aria-label="FEN or PGN"
        placeholder="Paste a FEN or a PGN, or drop a file on the page"
        rows={3}
        value={text}
        {...VERBATIM}
        {...attempt.field}
        onInput={(event) => setText(event.currentTarget.value)}
      />
      {attempt.message}
      {note && <p class="faint">{note}</p>}
      <div class="row">
        <button class="primary">Load</button>
        <FileButton
          label="Open a file"
          onFile={(file) => attempt.run(async () => load(await readText(file)))}
        />
      </div>
    </Form>
  );
}
