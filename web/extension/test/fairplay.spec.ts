/** Where help is forbidden. */

import { expect } from '@playwright/test';
import {
  AGAINST_AI,
  AGAINST_PERSON,
  BEFORE_MATE,
  type Browser,
  overlay,
  show,
  test,
  WORLD_GAME,
} from './browser';
import type { Scene } from './mocks/site';

const UNPROVEN = 'Nothing proves';
const withData = (data: object) => ({ data: { ...AGAINST_PERSON, ...data } });
const CASES: [string, Scene, string][] = [
  ['lichess.org/AbCd1234wxyz', withData({}), UNPROVEN],
  ['lichess.org/AbCd1234wxyz', withData({ opponent: { color: 'black' } }), UNPROVEN],
  [
    'lichess.org/AbCd1234wxyz',
    withData({ opponent: { user: { username: 'Bot', title: 'BOT' } } }),
    UNPROVEN,
  ],
  ['lichess.org/AbCd1234wxyz', withData({ ...AGAINST_AI, game: { id: 'Other123' } }), UNPROVEN],
  ['lichess.org/AbCd1234wxyz', {}, UNPROVEN],
  ['lichess.org/AbCd1234', withData({ player: { color: 'white', spectator: true } }), UNPROVEN],
  [
    'lichess.org/AbCd1234',
    withData({ ...AGAINST_AI, player: { color: 'white', spectator: true } }),
    'side is not known',
  ],
  [
    'lichess.org/AbCd1234wxyz',
    withData({ ...AGAINST_AI, game: { variant: { key: 'atomic' } } }),
    'variant',
  ],
  ['lichess.org/AbCd1234wxyz', { data: AGAINST_AI, boards: 2 }, 'More than one'],
  ['lichess.org/AbCd1234/white/analysis', {}, 'gets no help'],
  ...['training', 'storm', 'tv', 'broadcast/a/b/AbCd1234'].map((path): (typeof CASES)[0] => [
    `lichess.org/${path}`,
    {},
    'gets no help',
  ]),
  ['lichess.org/', {}, 'not a page'],
  ['www.chess.com/game/live/1', {}, UNPROVEN],
  ['www.chess.com/game/daily/1', {}, UNPROVEN],
  ['www.chess.com/play/online', {}, UNPROVEN],
  ['www.chess.com/analysis/game/daily/1', {}, 'gets no help'],
  ['www.chess.com/puzzles/rush', {}, 'gets no help'],
  [
    'www.chess.com/play/computer',
    { boardId: 'board-play-computer', hasControls: false },
    'not started',
  ],
  ['www.chess.com/play/computer', { boardId: 'board-single' }, 'not a page'],
  ['www.chess.com/analysis', { boards: 0 }, 'No board'],
  [WORLD_GAME, {}, UNPROVEN],
];

const engineHosts = (chrome: Browser) =>
  chrome.inside(
    async () =>
      (await globalThis.chrome.runtime.getContexts({})).filter(({ documentUrl }) =>
        documentUrl?.includes('host'),
      ).length,
  );

test('without proof nothing is drawn, no engine starts, and the popup has the reason', async ({
  chrome,
}) => {
  test.slow();
  for (const [address, scene, reason] of CASES) {
    const page = await chrome.open(address, scene);
    await expect.poll(() => chrome.statuses(), address).toContain(reason);
    await page.waitForTimeout(150);
    expect(await chrome.statuses(), address).toContain(reason);
    await expect(overlay(page)).toHaveCount(0);
    await page.close();
    await expect.poll(() => chrome.statuses()).toBe('');
  }
  expect(await engineHosts(chrome)).toBe(0);
});

test('a live game locks every tab until its result, through a restart of the service worker', async ({
  chrome,
}) => {
  const [analysis, own] = [
    await chrome.open('www.chess.com/analysis', {}),
    await chrome.own('page.html#analyse'),
  ];
  await expect(overlay(analysis)).toBeAttached();
  await expect(own.locator('button.line')).toHaveCount(3);
  const game = await chrome.open('lichess.org/AbCd1234wxyz', {
    data: AGAINST_PERSON,
    moves: BEFORE_MATE,
  });
  await expect(overlay(analysis)).toHaveCount(0);
  await expect(own.locator('main')).toHaveText(/^Help is locked/);
  await expect((await chrome.own('popup.html')).getByRole('status')).toContainText('“A mock game”');

  await chrome.stopServiceWorker(game);
  await show(analysis, { moves: 'd4' });
  await analysis.waitForTimeout(1000);
  await expect(overlay(analysis)).toHaveCount(0);
  await show(game, { result: '½-½' });
  await expect(overlay(analysis)).toBeAttached();
  await expect(own.locator('button.line')).toHaveCount(3);
});

test('leaving a live game keeps the lock, and closing its tab ends it', async ({ chrome }) => {
  const analysis = await chrome.open('lichess.org/analysis', {});
  await expect(overlay(analysis)).toBeAttached();
  const game = await chrome.open('www.chess.com/game/live/1', { moves: 'd4' });
  await expect(overlay(analysis)).toHaveCount(0);
  await show(game, { path: '/analysis' });
  await expect.poll(() => chrome.statuses()).toMatch(/^Help is locked.*Help is locked/);
  await game.close();
  await expect(overlay(analysis)).toBeAttached();
});

test("a correspondence game's position gets no help anywhere, even once its tab is closed", async ({
  chrome,
}) => {
  const game = await chrome.open('www.chess.com/game/daily/1', { moves: 'e4 c5', at: 0 });
  await expect.poll(() => chrome.statuses()).toContain(UNPROVEN);
  await game.waitForTimeout(300);
  await game.close();
  const analysis = await chrome.open('www.chess.com/analysis', { moves: 'e4' });
  await expect(overlay(analysis)).toBeAttached();
  await show(analysis, { moves: 'e4 c5' });
  await expect.poll(() => chrome.statuses()).toContain('position of an unfinished game');
  await expect(overlay(analysis)).toHaveCount(0);
  const own = await chrome.own('page.html#pgn=1.e4 c5');
  await expect(own.locator('.move')).toHaveCount(2);
  await own.keyboard.press('End');
  await expect(own.locator('.verdict')).toContainText('position of an unfinished game');
  await expect(own.locator('button.line')).toHaveCount(0);
  await chrome.open('www.chess.com/game/daily/1', { moves: 'e4 c5', result: '0-1' });
  await expect(overlay(analysis)).toBeAttached();
  await expect(own.locator('button.line')).toHaveCount(3);
});

test("the last game's result does not count for the rematch", async ({ chrome }) => {
  for (const [address, path, data] of [
    ['www.chess.com/game/live/1', '/game/live/2', undefined],
    ['lichess.org/AbCd1234wxyz', '/EfGh5678wxyz', AGAINST_PERSON],
  ] as const) {
    const page = await chrome.open(address, { data, moves: BEFORE_MATE, result: '0-1' });
    await expect(overlay(page)).toBeAttached();
    await show(page, { path });
    await expect.poll(() => chrome.statuses()).toContain(UNPROVEN);
    await expect(overlay(page)).toHaveCount(0);
    await page.close();
  }
});
