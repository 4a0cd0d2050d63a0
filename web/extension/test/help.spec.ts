/** Where help is allowed. */

import { expect } from '@playwright/test';
import {
  AGAINST_AI,
  AGAINST_PERSON,
  BEFORE_MATE,
  type Browser,
  drawnMove,
  overlay,
  show,
  test,
  WORLD_GAME,
} from './browser';

const COMPUTER = { boardId: 'board-play-computer' };
const AS_BLACK = { player: { color: 'black' }, opponent: { color: 'white', ai: 1 } };

async function expectLibrary(chrome: Browser, games: RegExp[]) {
  const page = await chrome.own('page.html#library');
  await expect(async () => {
    await page.reload();
    await expect(page.locator('.games li')).toHaveText(games, { timeout: 1500 });
  }).toPass({ timeout: 30_000 });
}

for (const [address, white, black] of [
  ['lichess.org/AbCd1234wxyz', { data: AGAINST_AI }, { data: AS_BLACK }],
  ['www.chess.com/play/computer', COMPUTER, COMPUTER],
] as const) {
  test(`against the computer on ${address}, from both sides, and into the library`, async ({
    chrome,
  }) => {
    const page = await chrome.open(address, { ...white, moves: 'e4 e5 Bc4 Nc6' });
    await expect(overlay(page)).toBeAttached();
    await show(page, { moves: 'e4 e5 Bc4 Nc6 Qh5' });
    await expect.poll(() => chrome.statuses()).toContain("computer's move");
    await expect(overlay(page)).toHaveCount(0);
    await show(page, { moves: BEFORE_MATE });
    expect(await drawnMove(page)).toBe('h5f7');
    await expect(overlay(page)).toContainText('Qxf7# Gives checkmate.');
    await show(page, { isFlipped: true });
    await page.addStyleTag({ content: '.board { width: 400px; margin: 90px }' });
    await expect(async () => expect(await drawnMove(page, true)).toBe('h5f7')).toPass();
    await show(page, { moves: `${BEFORE_MATE} Qxf7#`, result: '1-0' });
    await expectLibrary(chrome, [/You – .* computer 1-0.*4 moves · accuracy/]);
    expect(
      await chrome.inside(async () =>
        JSON.stringify(await globalThis.chrome.storage.local.get(null)),
      ),
    ).not.toContain('wxyz');

    const other = await chrome.open(address.replace('AbCd', 'EfGh'), {
      ...black,
      moves: 'f3 e5 g4',
      isFlipped: true,
    });
    expect(await drawnMove(other, true)).toBe('d8h4');
  });
}

test('analysis and practice boards help the side to move, in a position that is known', async ({
  chrome,
}) => {
  for (const address of [
    'lichess.org/analysis',
    'lichess.org/practice/a/b/c',
    'www.chess.com/analysis',
    'www.chess.com/practice/custom',
  ]) {
    const page = await chrome.open(address, { hasControls: false });
    for (const moves of ['f3', 'f3 e5', 'f3 e5 g4']) {
      await expect(overlay(page)).toBeAttached();
      await show(page, { moves });
      await page.waitForTimeout(400);
    }
    expect(await drawnMove(page)).toBe('d8h4');
    await page.close();
  }
  const page = await chrome.open('lichess.org/analysis', { moves: BEFORE_MATE });
  await expect.poll(() => chrome.statuses()).toContain('position is not known');
  await show(page, { hasFenField: true });
  expect(await drawnMove(page)).toBe('h5f7');
});

test('a finished game on each site gets help, and reaches the library with its review', async ({
  chrome,
}) => {
  const ended = { moves: `${BEFORE_MATE} Qxf7#`, at: 6 };
  chrome.files.set(
    `https://api.${WORLD_GAME.replace('/game/', '/api/online/gaming/')}/pgn/`,
    '[Black "World"]\n[Result "1-0"]\n\n1. e4 {a1} e5 2. Bc4 Nc6 3. Qh5 Nf6 4. Qxf7# 1-0',
  );
  for (const [address, scene] of [
    [
      'lichess.org/AbCd1234',
      { data: { ...AGAINST_PERSON, game: { status: { id: 30 }, winner: 'white' } } },
    ],
    ['www.chess.com/game/live/12345', { result: '1-0' }],
    [WORLD_GAME, {}],
  ] as const) {
    expect(await drawnMove(await chrome.open(address, { ...ended, ...scene }))).toBe('h5f7');
    // Games are told apart by the second in which they were first seen.
    await new Promise((resolve) => setTimeout(resolve, 1000));
  }
  await expectLibrary(chrome, [/World.*accuracy/, /You – Black.*accuracy/, /Bo.*accuracy/]);
});

test('the options choose what is shown', async ({ chrome }) => {
  const page = await chrome.open('www.chess.com/play/computer', {
    ...COMPUTER,
    moves: BEFORE_MATE,
  });
  const options = await chrome.own('popup.html');
  await options.getByLabel('Sentence first').check();
  await options.getByLabel('Level').selectOption('2700');
  await expect(overlay(page).getByRole('status')).toHaveText(
    'GerenukGives checkmate.Show the move',
  );
  await expect(overlay(page).locator('.best')).toHaveCount(0);
  await expect(async () => {
    await page.getByRole('button', { name: 'Show the move' }).click();
    await expect(overlay(page).locator('.best')).toHaveCount(1, { timeout: 500 });
  }).toPass();
  await options.getByLabel('Caption').uncheck();
  await expect(overlay(page).getByRole('status')).toHaveCount(0);
  expect(await drawnMove(page)).toBe('h5f7');
  await options.getByLabel('Arrow').uncheck();
  await expect(overlay(page)).toHaveCount(0);
});

test('a stopped service worker, a closed host and a reload lose no move', async ({ chrome }) => {
  const page = await chrome.open('lichess.org/AbCd1234wxyz', { data: AGAINST_AI });
  await expect(overlay(page)).toBeAttached();
  await chrome.stopServiceWorker(page);
  await show(page, { moves: 'e4 e5' });
  await expect(overlay(page)).toBeAttached();
  await chrome.inside(() => globalThis.chrome.offscreen.closeDocument());
  await show(page, { moves: 'e4 e5 Bc4 Nc6' });
  await expect(overlay(page)).toBeAttached();
  chrome.scenes.set(page.url(), { data: AGAINST_AI, moves: BEFORE_MATE });
  await page.reload();
  expect(await drawnMove(page)).toBe('h5f7');
  await show(page, { moves: `${BEFORE_MATE} Qxf7#`, result: '1-0' });
  await expect.poll(() => chrome.statuses()).toContain('no move to make');
  await chrome.stopServiceWorker(page);
  await page.close();
  await expectLibrary(chrome, [/1-0.*4 moves · accuracy/]);
});

test.describe('where offscreen documents are refused', () => {
  test.use({
    prelude: 'chrome.offscreen.createDocument = () => Promise.reject(new Error("refused"));',
  });

  test('a frame holds the engine, and another does when its tab closes', async ({ chrome }) => {
    for (let tabs = 0; tabs < 2; tabs++) {
      const page = await chrome.open('www.chess.com/play/computer', {
        ...COMPUTER,
        moves: BEFORE_MATE,
      });
      expect(await drawnMove(page)).toBe('h5f7');
      await expect(page.locator('iframe')).toHaveCount(1);
      await page.close();
    }
  });
});
