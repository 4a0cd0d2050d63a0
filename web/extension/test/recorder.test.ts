import { readFileSync } from 'node:fs';
import { afterEach, expect, test, vi } from 'vitest';
import { loadRules } from '../../shared/src/engine';
import { type Explanation, type Game, START_FEN } from '../../shared/src/protocol';
import { Watcher } from '../src/content/watcher';
import { begin, continues, type GameRecord, observe, treeOf } from '../src/core/recorder';
import { blankSight, placementOf, type Sight } from '../src/core/sight';
import { check, fenAt, gameOf, type Line } from '../src/core/track';

const rules = await loadRules(
  new Uint8Array(readFileSync('../dist/extension/gerenuk.wasm')).buffer,
);
const GAME: Sight = { ...blankSight('Chess.com'), route: 'game', gameId: 'local', side: 'bottom' };
const lineOf = (moves: string[]) =>
  check(rules, { start: START_FEN, moves, isComplete: true }) as Line;
const sans = (record: GameRecord) => record.line?.steps.map(({ san }) => san).join(' ');

afterEach(() => void vi.useRealTimers());

/** Shows the recorder only the board, after each of these lines. */
function watch(...lines: string[]) {
  return ['', ...lines].reduce(
    (record, text) => {
      const line = lineOf(text.split(' ').filter(Boolean));
      return observe(
        rules,
        record,
        { ...GAME, placement: placementOf(fenAt(line, line.steps.length)) },
        '',
      );
    },
    begin(GAME, 0),
  );
}

test('the board alone gives en passant, castling, take-backs and a missed pair of moves', () => {
  const game = 'e4 Nf6 e5 d5 exd6 e6 Nf3 Be7 Be2 O-O'.split(' ');
  expect(sans(watch(...game.map((_, ply) => game.slice(0, ply + 1).join(' '))))).toBe(
    game.join(' '),
  );
  expect(sans(watch('e4', 'e4 e5', 'e4 e5 Nf3', 'e4', 'e4 c5'))).toBe('e4 c5');
  expect(sans(watch('e4', 'e4 e5', 'e4', '', 'e4 e5 Nf3'))).toBe('e4 e5 Nf3');
  expect(sans(watch('e4 e5', 'e4 e5 Nf3 Nc6'))).toBe('e4 e5 Nf3 Nc6');
  expect(sans(watch('Nf3', 'Nf3 Nf6', 'Nf3 Nf6 Ng1', 'Nf3 Nf6 Ng1 Ng8'))).toBe('Nf3 Nf6 Ng1 Ng8');
});

test('three missed moves leave a marked gap, and no position', () => {
  const record = watch('e4', 'e4 e5 Nf3 Nc6', 'e4 e5 Nf3 Nc6 Bb5');
  expect([sans(record), record.track?.at]).toEqual(['e4', null]);
  expect(rules('write', { tree: treeOf(record, record.line as Line) })).toContain(
    '1. e4 {The moves after this one were not seen.}',
  );
});

test('in 1,000 sequences of moves, rematches, late answers and settings, nothing is stale or glued', async () => {
  vi.useFakeTimers();
  let [paints, rematches] = [0, 0];
  for (let seed = 1; seed <= 1000; seed++) {
    let state = seed * 7919;
    const random = (below: number) => (state = (state * 48271) % 2147483647) % below;
    const late = <T>(value: T) =>
      new Promise<T>((resolve) => setTimeout(() => resolve(value), random(80)));
    let [moves, fens, revision] = [[] as string[], [START_FEN], 0];
    let record = begin(GAME, 0);
    const answer = (game: Game) => `${revision} ${game.moves}`;
    const faults: string[] = [];
    let painted: string | undefined;
    const watcher = new Watcher({
      look(sight) {
        const old = record.line?.steps.length ?? 0;
        const isSame = continues(rules, record, sight);
        record = observe(rules, isSame ? record : begin(sight, 0), sight, '');
        if (isSame && old > 2 && sight.history?.moves.length === 0)
          faults.push('an unfinished game was overwritten');
        rematches += Number(!isSame);
        const { track } = record;
        if (`${record.line?.steps.map(({ uci }) => uci)}` !== `${sight.history?.moves}`)
          faults.push('glued');
        return late(
          track && track.at !== null
            ? { game: gameOf(track, track.at), fen: fenAt(track, track.at) }
            : null,
        );
      },
      suggest: (game) => late({ caption: answer(game) } as Explanation),
      paint: (suggestion) => void (painted = suggestion?.caption),
    });
    for (let step = 0; step < 20; step++) {
      const action = random(12);
      if (action === 0) [moves, fens] = [[], [START_FEN]];
      else if (action === 1 && moves.length >= 2)
        [moves, fens] = [moves.slice(0, -2), fens.slice(0, -2)];
      else if (action === 2) watcher.fairPlayChanged();
      else if (action === 3) {
        revision++;
        watcher.settingsChanged();
      } else {
        const { legal } = rules('position', { game: { start: fens[moves.length], moves: [] } });
        const move = legal[random(legal.length || 1)];
        if (move)
          [moves, fens] = [
            [...moves, move.uci],
            [...fens, move.fen],
          ];
      }
      watcher.see({
        ...GAME,
        placement: placementOf(fens[moves.length]),
        history: { start: START_FEN, moves, isComplete: true },
      });
      for (let ticks = random(12); ticks >= 0; ticks--) {
        if (painted !== undefined && painted !== answer({ start: START_FEN, moves }))
          faults.push(`stale: ${painted}`);
        paints += Number(painted !== undefined);
        await vi.advanceTimersByTimeAsync(ticks && 20);
      }
    }
    expect(faults, `seed ${seed}`).toEqual([]);
    vi.clearAllTimers();
  }
  expect(Math.min(paints, rematches)).toBeGreaterThan(500);
});
