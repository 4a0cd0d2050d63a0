import type { JSX } from 'preact';
import { verdictArrows } from '../../../shared/src/arrows';
import type {
  Accuracy,
  Label,
  Phase,
  Review as Findings,
  Side,
  Verdict,
} from '../../../shared/src/protocol';
import { moveNumber, ROOT, tagOf, turnOf } from '../../../shared/src/tree';
import { capital, SIGNS } from '../../../shared/src/words';
import { download } from '../import/files';
import { Fold, useAttempt } from '../parts/forms';
import { Graph } from '../parts/Graph';
import { Loader, StudyBoard, StudyMoves, VerdictCard } from '../parts/StudyBoard';
import type { App } from '../state/app';
import type { Study } from '../state/study';

const SIDES: Side[] = ['white', 'black'];
const PHASES: Phase[] = ['opening', 'middlegame', 'endgame'];
const COUNTED: [Label, string][] = [
  ['great', 'Great moves'],
  ['inaccuracy', 'Inaccuracies'],
  ['mistake', 'Mistakes'],
  ['blunder', 'Blunders'],
];

export function Review({ app }: { app: App }): JSX.Element {
  const { study } = app;
  const verdict = study.verdict.value;
  const review = study.reviewing.value?.review;
  const isEmpty = study.mainLine.value.length === 0;
  return (
    <StudyBoard
      app={app}
      arrows={verdict ? verdictArrows(verdict) : []}
      standing={verdict && { score: verdict.score, winPercent: verdict.win_percent }}
    >
      {isEmpty ? (
        <div class="card stack">
          <h2>Review a game</h2>
          <p>
            Every move gets a verdict and a reason. Bring a game here, finish one in Play, or choose
            one from the library.
          </p>
          <Loader study={study} />
        </div>
      ) : (
        <>
          {study.reviewProhibition.value ? (
            <p class="card">{study.reviewProhibition}</p>
          ) : (
            <Overview app={app} />
          )}
          <VerdictCard app={app} />
          <StudyMoves study={study} />
          {review && (
            <Fold title="Accuracy and turning points">
              <Details study={study} review={review} />
            </Fold>
          )}
          <Fold title="Review another game">
            <Loader study={study} />
          </Fold>
        </>
      )}
    </StudyBoard>
  );
}

function percent(value: number | null): string {
  return value === null ? '–' : `${Math.round(value)}%`;
}

function verdictsOf(review: Findings, side: Side): Verdict[] {
  return review.moves.flatMap((move) => (move.label && turnOf(move.fen) === side ? [move] : []));
}

function Overview({ app }: { app: App }): JSX.Element {
  const { study } = app;
  const [line, { done, review }] = [study.mainLine.value, study.reviewing.value ?? { done: 0 }];
  const plies = [ROOT, ...line].indexOf(study.at.value);
  const attempt = useAttempt();
  // The player is the side at the bottom of the board.
  const side = study.orientation.value;
  const mistakes = review
    ? verdictsOf(review, side).filter(({ label }) => label === 'mistake' || label === 'blunder')
    : [];
  const retry = tagOf(study.tree.value, side) === 'You' ? 'my' : `${capital(side)}'s`;
  // A second review is the same as the first, and takes in any lines added since.
  const annotate = async (): Promise<void> =>
    download('review.pgn', [
      (await app.services.coach.ask('review', { pgn: study.pgn() })).annotated,
    ]);
  return (
    <div class="card stack">
      <Graph
        verdicts={line.map((id) => study.verdicts.value.get(id))}
        plies={plies < 0 ? undefined : plies}
        onPick={(made) => study.goTo(line[made - 1] ?? ROOT)}
      />
      {review ? (
        <>
          <div class="pairs accuracy">
            {SIDES.map((side) => (
              <p key={side}>
                <strong>{percent(review.accuracy[side])}</strong> accuracy for {capital(side)}
              </p>
            ))}
          </div>
          <div class="row">
            <button
              class="primary"
              disabled={mistakes.length === 0}
              onClick={() => app.practise(mistakes)}
            >
              Retry {retry} mistakes ({mistakes.length})
            </button>
            <button onClick={() => attempt.run(annotate)}>Export annotated PGN</button>
          </div>
          {attempt.message}
        </>
      ) : (
        <progress aria-label="Reviewing" value={done} max={line.length} />
      )}
    </div>
  );
}

function Details({ study, review }: { study: Study; review: Findings }): JSX.Element {
  const row = (name: string, cell: (side: Side) => string | number): JSX.Element => (
    <tr key={name}>
      <th scope="row">{name}</th>
      {SIDES.map((side) => (
        <td key={side}>{cell(side)}</td>
      ))}
    </tr>
  );
  const shares = (accuracy: Accuracy) => (side: Side) => percent(accuracy[side]);
  return (
    <>
      {review.opening && (
        <p>
          {review.opening.eco} {review.opening.name}
        </p>
      )}
      <table class="figures">
        <thead>
          <tr>
            <td />
            {SIDES.map((side) => (
              <th key={side} scope="col">
                {capital(side)}
              </th>
            ))}
          </tr>
        </thead>
        <tbody>
          {PHASES.map((phase) => row(capital(phase), shares(review.phases[phase])))}
          {COUNTED.map(([label, name]) =>
            row(
              name,
              (side) => verdictsOf(review, side).filter((move) => move.label === label).length,
            ),
          )}
        </tbody>
      </table>
      <div class="row">
        {review.turning_points.map((ply) => {
          const move = review.moves[ply];
          return (
            move?.label && (
              <button key={ply} onClick={() => study.goTo(study.mainLine.value[ply])}>
                {moveNumber(move.fen)} {move.san}
                {SIGNS[move.label]}
              </button>
            )
          );
        })}
      </div>
    </>
  );
}
