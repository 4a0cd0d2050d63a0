/** What unfinished games against people forbid, in every tab. No setting reaches this. */

import { isHumanGame, isLiveHumanGame, placementOf, type Sight } from './sight';

export interface Lock {
  tab: number;
  game: string;
  title: string;
}

export interface Guard {
  game: string;
  /** Where the game stands, and what its board shows. */
  placements: string[];
  /** It ends with this tab. A correspondence game has none, since it goes on without one. */
  tab?: number;
  expires?: number;
}

export interface FairPlay {
  locks: Lock[];
  guards: Guard[];
}

export interface Report {
  tab: number;
  title: string;
  sight: Sight;
  /** The end of the game's record, which its board may have been wound back from. */
  latest?: string;
  now: number;
}

/** Twice the longest that any of the sites gives for one move. */
const CORRESPONDENCE_MILLISECONDS = 28 * 24 * 3600 * 1000;

export function noteSight(state: FairPlay, { tab, title, sight, latest, now }: Report): FairPlay {
  if (sight.route !== 'game' || sight.gameId === 'local') return state;
  const nameless = `${sight.site} tab ${tab}`;
  const game = sight.gameId === null ? nameless : `${sight.site} ${sight.gameId}`;
  // A game can begin before its address has an id, and then goes on under that id.
  const isSame = (other: string): boolean =>
    other === game || (other === nameless && isLiveHumanGame(sight));
  const isOver = sight.result !== null;

  const isReplaced = (other: { game: string; tab?: number }): boolean =>
    isSame(other.game) && (isOver || other.tab === tab || other.tab === undefined);
  const locks = state.locks.filter((lock) => !isReplaced(lock));
  const guards = state.guards.filter(
    (guard) => !isReplaced(guard) && now < (guard.expires ?? Infinity),
  );
  if (!isHumanGame(sight)) return { locks, guards };

  const old = state.guards.find(isReplaced)?.placements ?? [];
  const placements =
    sight.placement === null ? old : [...new Set([sight.placement, latest ?? sight.placement])];
  const lasts = sight.isCorrespondence && sight.side !== 'spectator';
  const term = lasts ? { expires: now + CORRESPONDENCE_MILLISECONDS } : { tab };
  return {
    locks: isLiveHumanGame(sight) ? [...locks, { tab, game, title }] : locks,
    guards: [...guards, { game, placements, ...term }],
  };
}

/** Forgets what belonged to the tabs that have closed. */
export function keepTabs(state: FairPlay, isOpen: (tab: number) => boolean): FairPlay {
  const stays = ({ tab }: { tab?: number }): boolean => tab === undefined || isOpen(tab);
  return { locks: state.locks.filter(stays), guards: state.guards.filter(stays) };
}

export function lockNotice({ locks: [lock] }: FairPlay): string | null {
  if (!lock) return null;
  return `Help is locked while a game against a person may be going on in the tab “${lock.title}”. It ends with the result, or when that tab closes.`;
}

/** Why this position gets no help, or `null` if it may. */
export function prohibition(state: FairPlay, fen: string, now: number): string | null {
  const isGuarded = state.guards.some(
    ({ placements, expires = Infinity }) => now < expires && placements.includes(placementOf(fen)),
  );
  return (
    lockNotice(state) ??
    (isGuarded ? 'This is the position of an unfinished game against a person.' : null)
  );
}
