import { expect, test } from 'vitest';
import { type FairPlay, noteSight } from '../src/core/fairplay';
import { blankSight, type Sight } from '../src/core/sight';

/** The games that are locked after one tab has shown these. */
function locksAfter(...sights: Partial<Sight>[]) {
  const note = (state: FairPlay, sight: Partial<Sight>) =>
    noteSight(state, {
      tab: 1,
      title: '',
      now: 0,
      sight: { ...blankSight('Chess.com'), route: 'game', ...sight },
    });
  return sights.reduce(note, { locks: [], guards: [] }).locks.map(({ game }) => game);
}

test('only its own result ends the lock of a game, even of one that began with no id', () => {
  const others = [
    { gameId: 'local', isAgainstComputer: true, result: '1-0' },
    { gameId: 'live/9', result: '1-0' },
    { gameId: 'daily/9', isCorrespondence: true },
  ];
  expect(locksAfter({}, ...others)).toEqual(['Chess.com tab 1']);
  expect(locksAfter({}, { gameId: 'live/1' }, ...others)).toEqual(['Chess.com live/1']);
  expect(locksAfter({}, { gameId: 'live/1' }, { gameId: 'live/1', result: '0-1' })).toEqual([]);
});
