/** What an adapter sees on a page, and what follows from it. Unknown means silent. */

import type { Side } from '../../../shared/src/protocol';

export type SiteName = 'Lichess' | 'Chess.com' | 'World Chess';

/** The moves as a site lists them, in SAN or coordinates. */
export interface History {
  start: string;
  moves: string[];
  /** Whether it has every move. If not, the later ones are read from the board. */
  isComplete: boolean;
}

export interface Sight {
  site: SiteName;
  /** `barred` is a board on which help is never given, such as a broadcast or a rated puzzle. */
  route: 'game' | 'analysis' | 'barred' | 'none';
  /** How many primary boards are visible. */
  boards: number;
  /** The first field of a FEN, or `null` while pieces are moving. */
  placement: string | null;
  orientation: Side;
  hasStarted: boolean;
  /** `bottom` where only the board's orientation as the game begins says so. */
  side: Side | 'bottom' | 'spectator' | null;
  /** `local` where the site has none. */
  gameId: string | null;
  /** Only the site's own computer, and only on proof. */
  isAgainstComputer: boolean;
  isCorrespondence: boolean;
  /** Whether the variant is one that the engine plays. */
  isChess: boolean;
  /** `1-0`, `0-1`, `1/2-1/2`, or `*` for a game that ended with none. `null` until it is over. */
  result: string | null;
  history: History | null;
  /** A FEN that the page shows for the board. */
  fen: string | null;
  names: Partial<Record<Side, string>>;
}

export function blankSight(site: SiteName): Sight {
  return {
    site,
    route: 'none',
    boards: 0,
    placement: null,
    orientation: 'white',
    hasStarted: false,
    side: null,
    gameId: null,
    isAgainstComputer: false,
    isCorrespondence: false,
    isChess: true,
    result: null,
    history: null,
    fen: null,
    names: {},
  };
}

/** An unfinished game, played or watched, in which the opponent is not proved to be the computer. */
export function isHumanGame(sight: Sight): boolean {
  return sight.route === 'game' && sight.result === null && !sight.isAgainstComputer;
}

/** One that may be the user's own, and is played at one sitting. */
export function isLiveHumanGame(sight: Sight): boolean {
  return isHumanGame(sight) && sight.side !== 'spectator' && !sight.isCorrespondence;
}

/** The first item of the checklist that fails, in words for the popup, or `null` if all pass. */
export function objection(sight: Sight): string | null {
  const isPlaying = sight.route === 'game' && sight.result === null;
  const checklist: [boolean, string][] = [
    [sight.route !== 'none', 'This is not a page that holds a game.'],
    [
      sight.route !== 'barred',
      'This board may be rated, timed or a game in progress, so it gets no help.',
    ],
    [
      !isHumanGame(sight),
      'Nothing proves that the opponent is the computer, so help waits until the game is over.',
    ],
    [sight.boards > 0, 'No board is visible.'],
    [sight.boards < 2, 'More than one board is visible.'],
    [sight.isChess, 'This variant is not supported.'],
    [!isPlaying || sight.hasStarted, 'The game has not started.'],
    [!isPlaying || (sight.side !== null && sight.side !== 'spectator'), 'Your side is not known.'],
    [sight.route !== 'game' || sight.gameId !== null, 'The game has no id.'],
    [sight.placement !== null, 'The pieces are moving, or cannot be read.'],
  ];
  return checklist.find(([holds]) => !holds)?.[1] ?? null;
}

export function placementOf(fen: string): string {
  return fen.split(' ')[0] ?? '';
}

/** Reads a result however its halves and its dash are written. */
export function resultIn(text: string): string | null {
  const found = /(1|0|½|1\/2)\s*[-–−]\s*(1|0|½|1\/2)/.exec(text);
  const result = found && `${found[1]}-${found[2]}`.replaceAll('½', '1/2');
  return result && ['1-0', '0-1', '1/2-1/2'].includes(result) ? result : null;
}
