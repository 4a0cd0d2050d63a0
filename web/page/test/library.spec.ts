import { gzipSync } from 'node:zlib';
import { expect, type Page } from '@playwright/test';
import { button, downloaded, PAGE, pgnFile, SCHOLARS, test } from './page';

const game = (white: string) => SCHOLARS.replace('Ada', white);
const tally = (page: Page) => page.locator('.library .note');
const headers = { 'access-control-allow-origin': '*' };

async function fetchGames(page: Page, site: string, name: string) {
  await page.getByLabel('Site').selectOption(site);
  await page.getByLabel('User name').fill(name);
  await button(page, /^Fetch/).click();
}

test.beforeEach(({ page }) => page.goto(`${PAGE}#library`));

test('a file is imported once, searched, reviewed, exported and thinned', async ({ page }) => {
  const many = Array.from({ length: 1200 }, (_, index) => game(`Player ${index}`));
  const file = pgnFile(gzipSync([...many, many[0], '1. e4 e4 *'].join('\r\n\r\n')), 'games.pgn.gz');
  await page.getByLabel('Import a PGN file').setInputFiles(file);
  await expect(tally(page)).toHaveText('1,200 games added, 1 here already, 1 unreadable.');
  await expect(page.getByText(/^game 1202, line \d+/)).toBeVisible();
  await page
    .getByLabel('Import a PGN file')
    .setInputFiles(pgnFile(await downloaded(page, 'Export all')));
  await expect(tally(page)).toHaveText('0 games added, 1,200 here already.');
  await page.reload();
  await page.getByLabel('Search the library').fill("1199 BISHOP'S");
  await expect(page.getByRole('heading', { name: '1 of 1,200 games' })).toBeVisible();
  await button(page, 'Review the next 1').click();
  await expect(page.getByRole('row', { name: /Mate/ })).toBeVisible();
  await button(page, 'Delete').click();
  await button(page, 'Really?').click();
  await expect(page.getByRole('heading', { name: '0 of 1,199 games' })).toBeVisible();
});

test('a full store is reported, and what it holds stays', async ({ page }) => {
  await page.getByLabel('Import a PGN file').setInputFiles(pgnFile(game('First')));
  await expect(tally(page)).toHaveText('1 game added.');
  await page.evaluate(() => {
    IDBObjectStore.prototype.put = () => {
      throw new DOMException('Full', 'QuotaExceededError');
    };
  });
  await page.getByLabel('Import a PGN file').setInputFiles(pgnFile(game('Second')));
  await expect(page.getByText(/storage is full/)).toBeVisible();
  await expect(page.locator('.games li')).toHaveText([/First/]);
});

test('Lichess is asked once, and left alone after a 429', async ({ page, requests }) => {
  await page.route('https://lichess.org/api/games/user/*', (route) => {
    const status =
      { ada: 200, nobody: 404 }[new URL(route.request().url()).pathname.slice(16)] ?? 429;
    return route.fulfill({ status, headers, body: game('Ada') });
  });
  for (const [name, answer] of [
    ['../x', /A user name has/],
    [' @Ada', /1 game added/],
    ['nobody', /no player named/],
    ['busy', /pause/],
    ['ada', /pause/],
  ] as const) {
    await fetchGames(page, 'Lichess', name);
    await expect(page.locator('form')).toContainText(answer);
  }
  expect(requests.splice(0)).toHaveLength(3);
});

test('Chess.com is asked month by month, newest first, and only at its own address', async ({
  page,
  requests,
}) => {
  const base = 'https://api.chess.com/pub/player/ada/games';
  let running = 0;
  await page.route(`${base}/**`, async (route) => {
    expect(++running).toBe(1);
    await new Promise((resolve) => setTimeout(resolve, 50));
    const archives = [`${base}/2026/01`, 'https://elsewhere.example/2026/02'];
    const games = [
      { pgn: game(route.request().url().slice(-2)), rules: 'chess' },
      { pgn: '1. P@e4', rules: 'crazyhouse' },
    ];
    running--;
    await route.fulfill({ headers, json: { archives, games } });
  });
  await fetchGames(page, 'Chess.com', 'Ada');
  await expect(tally(page)).toHaveText('2 games added.');
  expect(requests.splice(0)).toEqual([`${base}/archives`, `${base}/2026/02`, `${base}/2026/01`]);
});
