/** Measures the built page. It needs a quiet machine, and GAMES, the path of a large PGN file. */

import { execFileSync, spawnSync } from 'node:child_process';
import { readFileSync, writeFileSync } from 'node:fs';
import { gunzipSync } from 'node:zlib';
import { expect, type Page } from '@playwright/test';
import { board, load, PAGE, storm, test, type } from '../page/test/page';

const file = readFileSync(process.env.GAMES ?? '');
const games = (file[0] === 0x1f ? gunzipSync(file) : file).toString().split(/\n\n(?=\[Event )/);
const MIDDLEGAME = 'r1bq1rk1/pp2bppp/2n1pn2/2pp4/2PP4/2N1PN2/PP2BPPP/R1BQ1RK1 w - - 0 8';

async function timed(name: string, work: () => Promise<unknown>) {
  const start = performance.now();
  await work();
  console.log(`${name}: ${Math.round(performance.now() - start)} ms`);
}

/** Returns a function that prints the tasks of over 50 ms since this call. */
async function watchTasks(page: Page, name: string) {
  const tasks = await page.evaluateHandle(() => {
    const lengths: number[] = [];
    new PerformanceObserver((list) =>
      lengths.push(...list.getEntries().map((task) => task.duration)),
    ).observe({ type: 'longtask' });
    return lengths;
  });
  return async () => console.log(`tasks over 50 ms ${name}: [${await tasks.jsonValue()}]`);
}

const depth = async (page: Page) =>
  Number(/depth (\d+)/.exec(await page.locator('.stats').innerText())?.[1]);

test('analysis', async ({ page }) => {
  await page.goto(`${PAGE}#analyse`);
  await page.getByLabel('Lines').selectOption('1');
  await load(page, MIDDLEGAME);
  const report = await watchTasks(page, 'in ten seconds of analysis');
  await page.waitForTimeout(10_000);
  const reached = await depth(page);
  await report();
  for (const [name, wanted] of [
    ['line', 1],
    ['Back', reached - 2],
  ] as const) {
    const milliseconds = await page.evaluate(
      async ([name, wanted]) => {
        const start = performance.now();
        document.querySelector<HTMLElement>(`button.${name}, [aria-label="${name}"]`)?.click();
        do await new Promise((resolve) => setTimeout(resolve));
        while (
          !(
            Number(/depth (\d+)/.exec(document.querySelector('.stats')?.textContent ?? '')?.[1]) >=
            wanted
          )
        );
        return Math.round(performance.now() - start);
      },
      [name, wanted] as const,
    );
    console.log(
      `${name === 'Back' ? 'back again' : 'a new position'}, to depth ${wanted}: ${milliseconds} ms`,
    );
  }
  await page.close();
  const input = `setoption name Hash value 32\nposition fen ${MIDDLEGAME}\ngo movetime 10000\n`;
  const { stdout } = spawnSync(process.execPath, ['../dist/gerenuk-uci.js'], {
    input,
    encoding: 'utf8',
  });
  const finished = [...stdout.matchAll(/info depth (\d+) .* time (\d+)/g)].filter(
    (pass) => Number(pass[2]) < 9990,
  );
  console.log(`depth in ten seconds: ${reached} in the page, ${finished.at(-1)?.[1]} under Node`);
});

test('play', async ({ page }) => {
  await timed('opening the page', () => page.goto(PAGE).then(() => board(page).waitFor()));
  await page.getByLabel('Level').selectOption('3000');
  const report = await watchTasks(page, 'in play');
  await type(page, 'a3');
  await timed('the first reply', () => page.locator('.move.black').waitFor());
  console.log(await storm(page, 'play', 500));
  await report();
});

test('review', async ({ page }) => {
  await page.goto(`${PAGE}#review`);
  const report = await watchTasks(page, 'in a review');
  await load(page, games.find((game) => / 40\. \S+ \S+ [01]/.test(game)) ?? '');
  await timed('a review of 40 moves', () => page.locator('.accuracy').waitFor());
  await report();
});

test('library', async ({ page }, info) => {
  const path = info.outputPath('games.pgn');
  writeFileSync(path, games.slice(0, 10_000).join('\n\n'));
  await page.goto(`${PAGE}#library`);
  const report = await watchTasks(page, 'in an import');
  await page.getByLabel('Import a PGN file').setInputFiles(path);
  await timed('importing 10,000 games', () =>
    expect(page.locator('.note')).toHaveText(/\.$/, { timeout: 120_000 }),
  );
  await report();
  console.log(await page.locator('.note').innerText());
  await page.getByRole('link', { name: 'How it works' }).click();
  await page.reload();
  await page.getByRole('link', { name: 'Library' }).click();
  await timed('opening the library', () =>
    page.waitForFunction(() => document.querySelector('.games li')),
  );
  await timed('searching it', async () => {
    await page.getByLabel('Search the library').fill('najdorf 0-1');
    await page.getByRole('heading', { name: / of / }).waitFor();
  });
});

test('speed beside the native engine', () => {
  const speed = (program: string, ...words: string[]) =>
    Number(
      /(\d+) nps/.exec(
        execFileSync(program, [...words, 'bench'], { encoding: 'utf8' })
          .split('\n')
          .at(-2) ?? '',
      )?.[1],
    );
  const ratio = () =>
    speed(process.execPath, '../dist/gerenuk-uci.js') / speed('../target/release/gerenuk');
  console.log(
    `bench, times native: ${[ratio(), ratio(), ratio()].map((it) => it.toFixed(2)).sort()}`,
  );
});
