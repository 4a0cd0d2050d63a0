/** The page and the extension, with a real server between them. */

import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { resolve } from 'node:path';
import { expect, type Page } from '@playwright/test';
import { button, downloaded, PAGE, pgnFile, SCHOLARS } from '../../page/test/page';
import { BEFORE_MATE, test } from './browser';

/** `cargo test` has built it. */
const SERVER = resolve('..', process.env.CARGO_TARGET_DIR ?? 'target', 'debug/gerenuk-sync');

async function serve(data: string, address = '127.0.0.1:0') {
  const server = spawn(SERVER, ['--listen', address, '--data', data]);
  const [line] = await once(server.stdout, 'data');
  return {
    address: String(line).trim().split('//')[1],
    stop: () => server.kill() && once(server, 'exit'),
  };
}

async function enter(page: Page, address: string, how: string) {
  await page.getByText('Sync', { exact: true }).click();
  for (const [label, text] of Object.entries({
    Server: `http://${address}`,
    Name: 'ada',
    Password: 'correct horse',
  })) {
    await page.getByLabel(label, { exact: true }).fill(text);
  }
  await button(page, how).click();
  await expect(page.locator('.sync-status')).toContainText('Sync is off');
}

test('finished games and deletions go both ways, only once sync is on, and wait while offline', async ({
  chrome,
  page,
}, { outputDir }) => {
  let server = await serve(outputDir);
  try {
    const games = (page: Page) => page.locator('.games li');
    await page.goto(`${PAGE}#library`);
    await page
      .getByLabel('Import a PGN file')
      .setInputFiles(pgnFile(`${SCHOLARS}\n\n[White "Done"]\n\n1. e4 1-0`));
    await expect(games(page)).toHaveCount(2);
    await enter(page, server.address, 'Make an account');
    expect(await downloaded(page, 'Export the account')).toBe('');
    await page.getByLabel('Sync finished games').check();
    await expect(page.locator('.sync-status')).toHaveText('Up to date.');

    const own = await chrome.own('page.html#library');
    // A test cannot press the browser's own dialog.
    await own.evaluate(() => void (globalThis.chrome.permissions.request = async () => true));
    await enter(own, server.address, 'Sign in');
    await own.getByLabel('Sync finished games').check();
    await expect(games(own)).toHaveText([/Done/]);
    await chrome.open('www.chess.com/game/live/1', {
      moves: `${BEFORE_MATE} Qxf7#`,
      result: '1-0',
    });
    await expect(async () => {
      await button(page, 'Sync now').click();
      await expect(games(page).first()).toContainText('accuracy', { timeout: 1000 });
    }).toPass();

    await server.stop();
    for (const name of ['Delete', 'Really?'])
      await games(page).filter({ hasText: 'Done' }).getByRole('button', { name }).click();
    await expect(page.locator('.sync-status')).toHaveText(
      'The server cannot be reached. 1 change waiting.',
    );
    server = await serve(outputDir, server.address);
    await button(page, 'Sync now').click();
    await expect(page.locator('.sync-status')).toHaveText('Up to date.');
    await button(own, 'Sync now').click();
    await expect(games(own)).toHaveText([/You – Black/]);

    for (const name of ['Delete the account', 'Really delete it?'])
      await button(page, name).click();
    await expect(button(page, 'Sign in')).toBeVisible();
    await button(own, 'Sync now').click();
    await expect(own.locator('.sync-status')).toContainText('revoked');
    await expect(games(page)).toHaveCount(2);
  } finally {
    await server.stop();
  }
});
