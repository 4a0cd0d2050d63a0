/** Following a board move by move, so that castling, en passant and the turn are known. */

import type { Rules } from '../../../shared/src/engine';
import { type Game, type Move, START_FEN } from '../../../shared/src/protocol';
import { type History, placementOf } from './sight';

export type Step = Pick<Move, 'uci' | 'san' | 'fen'>;

/** A checked line of play. */
export interface Line {
  start: string;
  steps: Step[];
}

/** A line, and how many of its moves the board shows. `null` if the board is not on it. */
export interface Track extends Line {
  at: number | null;
}

export function fenAt({ start, steps }: Line, plies: number): string {
  return steps[plies - 1]?.fen ?? start;
}

export function gameOf({ start, steps }: Line, plies: number): Game {
  return { start, moves: steps.slice(0, plies).map(({ uci }) => uci) };
}

/** `null` if the start or any move is not legal. What `known` shares with it is not read again. */
export function check(rules: Rules, { start, moves }: History, known?: Line | null): Line | null {
  try {
    const line: Line = { start: rules('position', { game: { start, moves: [] } }).fen, steps: [] };
    for (const [ply, text] of moves.entries()) {
      const [fen, old] = [fenAt(line, ply), known?.steps[ply]];
      const isKnown =
        known && old && fenAt(known, ply) === fen && (old.san === text || old.uci === text);
      line.steps.push(
        isKnown ? old : stepOf(rules('parseMove', { game: { start: fen, moves: [] }, text })),
      );
    }
    return line;
  } catch {
    return null;
  }
}

function stepOf({ uci, san, fen }: Step): Step {
  return { uci, san, fen };
}

/** A track for a board that has none: from a FEN that fits it, or the start position by sight. */
export function recognise(rules: Rules, placement: string, fen: string | null): Track | null {
  const start = [fen, START_FEN].find(
    (known) => known !== null && placementOf(known) === placement,
  );
  const line = start ? check(rules, { start, moves: [], isComplete: false }) : null;
  return line && { ...line, at: 0 };
}

/** Where the board stands on the line: the nearest place to where it stood, or else to the end. */
export function locate(track: Track, placement: string): Track {
  const from = track.at ?? track.steps.length;
  const places = Array.from({ length: track.steps.length + 1 }, (_, plies) => plies)
    .filter((plies) => placementOf(fenAt(track, plies)) === placement)
    .sort((one, other) => Math.abs(one - from) - Math.abs(other - from) || other - one);
  return { ...track, at: places[0] ?? null };
}

/**
 * Explains a placement by the least that could have happened. Two missed moves are taken only if no
 * other two fit. With `mayBranch`, a move from any earlier position will do, as in a tree of variations.
 */
export function follow(rules: Rules, track: Track, placement: string, mayBranch: boolean): Track {
  const [from, located] = [track.at ?? track.steps.length, locate(track, placement)];
  if (located.at !== null && Math.abs(located.at - from) <= 1) return located;
  const legal = (start: string): Step[] =>
    rules('position', { game: { start, moves: [] } }).legal.map(stepOf);
  const fits = (step: Step): boolean => placementOf(step.fen) === placement;
  const extend = (plies: number, found: Step[][]): Track | null => {
    const [only] = found.length === 1 ? found : [];
    return only
      ? {
          start: track.start,
          steps: [...track.steps.slice(0, plies), ...only],
          at: plies + only.length,
        }
      : null;
  };
  const byOne = (plies: number): Track | null =>
    extend(
      plies,
      legal(fenAt(track, plies))
        .filter(fits)
        .map((step) => [step]),
    );
  const byTwo = (plies: number): Track | null =>
    extend(
      plies,
      legal(fenAt(track, plies)).flatMap((first) =>
        legal(first.fen)
          .filter(fits)
          .map((second) => [first, second]),
      ),
    );

  const end = track.steps.length;
  let found = byOne(from) ?? (located.at === null ? byOne(end) : located);
  for (let plies = end - 1; mayBranch && !found && plies >= 0; plies--) found = byOne(plies);
  return found ?? byTwo(end) ?? byTwo(from) ?? located;
}
