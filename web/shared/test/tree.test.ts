import { expect, test } from 'vitest';
import { gameAt, lineFrom, ROOT, treeAt, withMove, without } from '../src/tree';
import { scoreText, spoken } from '../src/words';

test('moves branch, are found again, and are deleted with all that follows them', () => {
  let tree = treeAt('start');
  const add = (at: number, uci: string) =>
    ([tree] = withMove(tree, at, { uci, san: uci, fen: uci }))[1];
  const [a, b] = [add(ROOT, 'a'), add(ROOT, 'b')];
  const [c, d] = [add(a, 'c'), add(b, 'd')];
  expect([add(ROOT, 'b'), lineFrom(tree, ROOT), gameAt(tree, d).moves]).toEqual([
    b,
    [a, c],
    ['b', 'd'],
  ]);
  expect(gameAt(without(tree, a), 2)).toEqual({ start: 'start', moves: ['b', 'd'] });
});

test('scores and moves are put into words', () => {
  expect([{ cp: -5 }, { cp: 131 }, { mate: -2 }].map(scoreText)).toEqual(['−0.05', '+1.31', '#−2']);
  expect(['Nbxd7+', 'exd8=Q#', 'O-O-O'].map((san) => spoken('white', san))).toEqual([
    'White: knight b takes d7, check',
    'White: e takes d8 promotes to queen, checkmate',
    'White: castles queenside',
  ]);
});
