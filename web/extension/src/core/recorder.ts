/** The record of the game on a page. A gap is marked, and never filled by a guess. */

import type { Rules } from '../../../shared/src/engine';
import type { Side, Tree } from '../../../shared/src/protocol';
import { opposite, treeAt, withMove } from '../../../shared/src/tree';
import { capital } from '../../../shared/src/words';
import { placementOf, type Sight, type SiteName } from './sight';
import { check, fenAt, follow, type Line, locate, recognise, type Track } from './track';

export interface GameRecord {
  version: 1;
  site: SiteName;
  /** The site's, or `local`. */
  id: string;
  /** Milliseconds since 1970. */
  began: number;
  side: Side | null;
  isWatched: boolean;
  isAgainstComputer: boolean;
  names: Sight['names'];
  result: string | null;
  /** The game's own moves. */
  line: Line | null;
  /** Where the board is, which after the game may be in a variation. */
  track: Track | null;
  /** The board has shown a position that the moves do not lead to. */
  hasGap: boolean;
  /** The history that was last read, so that an old one does not undo what the board has shown since. */
  source: string;
}

/** The most plies that one take-back removes. */
const TAKE_BACK = 2;

/** With no id, a game is the same only while its moves are, give or take a take-back. */
export function continues(rules: Rules, record: GameRecord, sight: Sight): boolean {
  if (record.site !== sight.site || record.id !== sight.gameId) return false;
  if (record.id !== 'local') return true;
  if (record.result !== null && sight.result === null) return false;
  const [old, now] = [record.line, sight.history && check(rules, sight.history, record.line)];
  if (!old || !now) return true;
  // With no move made, a board that has turned round is a new game with the other colour.
  if (now.steps.length === 0 && record.side !== sight.orientation) return false;
  const differs = old.steps.findIndex(({ uci }, ply) => uci !== now.steps[ply]?.uci);
  const shared = differs < 0 ? old.steps.length : differs;
  const isWoundBack = shared === now.steps.length && shared >= TAKE_BACK;
  return old.start === now.start && (old.steps.length - shared <= TAKE_BACK || isWoundBack);
}

export function begin(sight: Sight, now: number): GameRecord {
  return {
    version: 1,
    site: sight.site,
    id: sight.gameId ?? 'local',
    began: now,
    side: null,
    isWatched: false,
    isAgainstComputer: false,
    names: {},
    result: null,
    line: null,
    track: null,
    hasGap: false,
    source: '',
  };
}

/** `visit` names one loading of the page. */
export function observe(rules: Rules, record: GameRecord, sight: Sight, visit: string): GameRecord {
  const { history, placement } = sight;
  let { line, track, hasGap } = record;
  const source = `${visit} ${JSON.stringify(history)}`;
  if (history && source !== record.source) {
    const listed = check(rules, history, line);
    [line, track, hasGap] = [listed ?? line, listed && { ...listed, at: null }, !listed];
  }
  if (placement !== null && history?.isComplete && sight.result === null) {
    // The list has every move, so a board that is ahead of it has to wait for it.
    track &&= locate({ ...track, at: null }, placement);
  } else if (placement !== null) {
    const isOutlined = history?.isComplete === true;
    track = track
      ? follow(rules, track, placement, isOutlined)
      : history
        ? null
        : recognise(rules, placement, null);
    if (isOutlined && line && track?.at === null)
      track = follow(rules, { ...line, at: null }, placement, true);
    if (!isOutlined)
      [line, hasGap] = [
        track && { start: track.start, steps: track.steps },
        (track?.at ?? null) === null,
      ];
  }
  const told = sight.side === 'white' || sight.side === 'black' ? sight.side : null;
  return {
    ...record,
    side: told ?? record.side ?? (sight.side === 'bottom' ? sight.orientation : null),
    isWatched: sight.side === 'spectator',
    isAgainstComputer: record.isAgainstComputer || sight.isAgainstComputer,
    names: { ...record.names, ...sight.names },
    result: sight.result,
    line,
    track,
    hasGap,
    source,
  };
}

/** The position of an analysis board, which keeps no record. */
export function study(
  rules: Rules,
  track: Track | null,
  { placement, history, fen }: Sight,
): Track | null {
  if (placement === null) return track;
  const listed = history && check(rules, history, track);
  const fromList = listed && follow(rules, { ...listed, at: null }, placement, true);
  const candidates = [
    track && follow(rules, track, placement, true),
    fromList,
    recognise(rules, placement, fen),
  ];
  // A FEN on the page outranks what was worked out, since the same placement can have other rights.
  const fields = (text: string): string => text.split(' ').slice(0, 3).join(' ');
  const agrees = (found: Track | null): boolean =>
    found !== null &&
    found.at !== null &&
    (fen === null ||
      placementOf(fen) !== placement ||
      fields(fenAt(found, found.at)) === fields(fen));
  return (
    candidates.find(agrees) ??
    candidates.find((found) => found?.at != null) ??
    (track && { ...track, at: null })
  );
}

/** An unfinished game against a person never goes to the library, where it would be reviewed. */
export function isWorthKeeping(record: GameRecord, isAbandoned: boolean): boolean {
  const isOver = record.result !== null || (isAbandoned && record.isAgainstComputer);
  return isOver && !record.isWatched && (record.line?.steps.length ?? 0) > 0;
}

export function treeOf(record: GameRecord, line: Line): Tree {
  let tree = treeAt(line.start);
  for (const step of line.steps) [tree] = withMove(tree, tree.nodes.length - 1, step);
  if (record.hasGap) tree.nodes.at(-1)?.comments.push('The moves after this one were not seen.');
  const name = (side: Side): [string, string] => {
    const isComputer = record.isAgainstComputer && record.side === opposite(side);
    return [
      capital(side),
      record.side === side
        ? 'You'
        : isComputer
          ? `${record.site} computer`
          : (record.names[side] ?? '?'),
    ];
  };
  const [date, time] = new Date(record.began).toISOString().split(/[T.]/);
  const result = record.result ?? '*';
  const tags: Tree['tags'] = [
    ['Event', `${record.site} game`],
    ['Site', record.id === 'local' ? record.site : `${record.site} ${record.id}`],
    ['Date', date?.replaceAll('-', '.') ?? '?'],
    ['UTCTime', time ?? '?'],
    name('white'),
    name('black'),
    ['Result', result],
  ];
  return { ...tree, tags, result };
}
