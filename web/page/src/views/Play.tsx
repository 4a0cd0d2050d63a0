import type { JSX } from 'preact';
import { useState } from 'preact/hooks';
import { suggestionArrows } from '../../../shared/src/arrows';
import { type Move, START_FEN } from '../../../shared/src/protocol';
import { capital, levelName, LEVELS, plural } from '../../../shared/src/words';
import { Board } from '../parts/Board';
import { Fold, Form, MoveField, Select, Switch, useAttempt, VERBATIM } from '../parts/forms';
import { Moves } from '../parts/Moves';
import { SearchLog, Stats } from '../parts/SearchLog';
import { EvalBar, Table } from '../parts/Table';
import type { App } from '../state/app';
import type { Match } from '../state/match';

const SECONDS = [0.1, 0.3, 1, 3, 10];

export function Play({ app }: { app: App }): JSX.Element {
  const { match } = app;
  const [{ tree, human }, position, hint] = [
    match.sheet.value,
    match.position.value,
    match.hint.value,
  ];
  const [outcome, isHumansTurn] = [match.outcome.value, match.isHumansTurn.value];
  const play = (move: Move): void => match.play(move);
  const refusal = outcome
    ? 'the game is over'
    : isHumansTurn
      ? undefined
      : 'Gerenuk is still thinking';
  return (
    <Table
      bar={<Bar match={match} />}
      board={
        <Board
          position={position}
          orientation={human}
          lastMove={tree.nodes.at(-1)?.uci}
          arrows={hint ? suggestionArrows(hint) : []}
          onMove={isHumansTurn ? play : undefined}
        />
      }
      under={
        <>
          <div class="row controls">
            <MoveField
              rules={app.services.rules}
              game={match.game.value}
              refusal={refusal}
              onMove={play}
            />
            <button
              disabled={!isHumansTurn || match.settings.value.houseRules}
              onClick={() => match.askForHint()}
            >
              Hint
            </button>
            <button disabled={match.takeBackPlies() === 0} onClick={() => match.takeBack()}>
              Take back
            </button>
            <Resign key={tree} match={match} />
          </div>
          <Figures match={match} />
        </>
      }
    >
      <Status app={app} />
      <Moves tree={tree} at={tree.nodes.length - 1} />
      <Fold title="Opponent" isOpen>
        <Opponent match={match} />
      </Fold>
      <Fold title="New game" isOpen>
        <NewGame app={app} />
      </Fold>
      <Fold title="Search log">
        <Log match={match} />
      </Fold>
    </Table>
  );
}

// These three change with every pass, so they are apart from the rest.

function Bar({ match }: { match: Match }): JSX.Element {
  return (
    <EvalBar
      standing={match.evaluation.value}
      result={match.outcome.value?.result}
      orientation={match.sheet.value.human}
    />
  );
}

function Figures({ match }: { match: Match }): JSX.Element {
  const { move, isFromBook, passes } = match.thoughts.value;
  return (
    <Stats lead={move && (isFromBook ? `${move} is from the book` : move)} pass={passes.at(-1)} />
  );
}

function Log({ match }: { match: Match }): JSX.Element {
  const { move, passes } = match.thoughts.value;
  return (
    <>
      {move && <p class="faint">The search behind {move}</p>}
      <SearchLog passes={passes} />
    </>
  );
}

function Resign({ match }: { match: Match }): JSX.Element {
  const [isSure, setSure] = useState(false);
  return (
    <button
      disabled={match.outcome.value !== null}
      onBlur={() => setSure(false)}
      onClick={() => (isSure ? match.resign() : setSure(true))}
    >
      {isSure && !match.outcome.value ? 'Really?' : 'Resign'}
    </button>
  );
}

function Status({ app }: { app: App }): JSX.Element {
  const { match } = app;
  const [outcome, hint] = [match.outcome.value, match.hint.value];
  const turn = match.isHumansTurn.value
    ? match.position.value.inCheck
      ? 'Check. Your move.'
      : 'Your move.'
    : 'Gerenuk is thinking…';
  return (
    <div class="card status">
      <h2>{outcome?.text ?? match.prohibition.value ?? turn}</h2>
      {hint ? (
        <p>
          <strong>{hint.san}</strong> {hint.caption}
        </p>
      ) : (
        <p class="faint">
          {match.opening.value || `You have ${capital(match.sheet.value.human)}.`}
        </p>
      )}
      {outcome && match.game.value.moves.length > 0 && (
        <div class="row">
          <button class="primary" onClick={() => void app.open(match.pgn(), 'review')}>
            Review this game
          </button>
          <button onClick={() => void app.open(match.pgn(), 'analyse')}>Analyse</button>
        </div>
      )}
    </div>
  );
}

function Opponent({ match }: { match: Match }): JSX.Element {
  const { rating, seconds, book, houseRules } = match.settings.value;
  return (
    <div class="pairs">
      <Select
        label="Level"
        value={rating}
        choices={LEVELS}
        name={levelName}
        onChange={(rating) => match.configure({ rating })}
      />
      <Select
        label="Thinking time, at most"
        value={seconds}
        choices={SECONDS}
        name={(time) => plural(time, 'second')}
        onChange={(seconds) => match.configure({ seconds })}
      />
      <Switch label="Opening book" isOn={book} onChange={(book) => match.configure({ book })} />
      <Switch
        label="House rules: no undo or hints"
        isOn={houseRules}
        onChange={(houseRules) => match.configure({ houseRules })}
      />
    </div>
  );
}

const COLOURS = ['white', 'black', 'random'] as const;
const STARTS = ['Standard', 'Chess960', 'From a position'] as const;

function NewGame({ app }: { app: App }): JSX.Element {
  const [colour, setColour] = useState<(typeof COLOURS)[number]>(app.match.sheet.peek().human);
  const [start, setStart] = useState<(typeof STARTS)[number]>('Standard');
  const [fen, setFen] = useState('');
  const attempt = useAttempt();
  const begin = (): void => {
    const shuffled = app.services.rules('chess960', { number: Math.floor(960 * Math.random()) });
    const drawn = Math.random() < 0.5 ? 'white' : 'black';
    app.match.begin(
      { Standard: START_FEN, Chess960: shuffled, 'From a position': fen }[start],
      colour === 'random' ? drawn : colour,
    );
  };
  return (
    <Form class="stack" onSubmit={() => attempt.run(begin)}>
      <div class="pairs">
        <Select
          label="Your colour"
          value={colour}
          choices={COLOURS}
          name={capital}
          onChange={setColour}
        />
        <Select label="Start" value={start} choices={STARTS} onChange={setStart} />
      </div>
      {start === 'From a position' && (
        <input
          aria-label="Starting FEN"
          placeholder="Paste a FEN"
          value={fen}
          {...VERBATIM}
          {...attempt.field}
          onInput={(event) => setFen(event.currentTarget.value)}
        />
      )}
      {attempt.message}
      <button>Start a new game</button>
    </Form>
  );
}
