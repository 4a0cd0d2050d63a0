/** What the page's tests share. Every test also fails on an uncaught error or an unexpected request. */

import { test as base, expect, type Page } from '@playwright/test';

export const PAGE = new URL('../../../dist/gerenuk.html', import.meta.url).href;
export const SCHOLARS =
  '[White "Ada"]\n[Black "Bo"]\n\n1. e4 e5 2. Bc4 Nc6 3. Qh5 Nf6 4. Qe2 Bc5 *';

export const test = base.extend<{ requests: string[] }>({
  requests: [
    async ({ page }, use) => {
      const [requests, errors]: string[][] = [[], []];
      page.on(
        'request',
        (request) => /^(file|blob|data):/.test(request.url()) || requests.push(request.url()),
      );
      page.on('pageerror', (error) => errors.push(String(error)));
      page.on(
        'console',
        (message) => /Content Security/.test(message.text()) && errors.push(message.text()),
      );
      await use(requests);
      expect([...errors, ...requests]).toEqual([]);
    },
    { auto: true },
  ],
});

export const button = (page: Page, name: string | RegExp) =>
  page.getByRole('button', { name, exact: true });
export const board = (page: Page) => page.locator('.board');
export const fen = async (page: Page) => (await board(page).getAttribute('data-fen')) ?? '';
export const go = (page: Page, view: string) => page.getByRole('link', { name: view }).click();
export const myTurn = (page: Page) => expect(page.locator('.status h2')).toContainText('Your move');

export async function centre(page: Page, square: string) {
  await board(page).scrollIntoViewIfNeeded();
  const { x, y, width } = (await page.locator('cg-board').boundingBox()) ?? {
    x: 0,
    y: 0,
    width: 0,
  };
  const isFlipped = await page.locator('.orientation-black').count();
  const [file, row] = [square.charCodeAt(0) - 97, 8 - Number(square[1])].map((at) =>
    isFlipped ? 7 - at : at,
  );
  return [x + ((file + 0.5) * width) / 8, y + ((row + 0.5) * width) / 8] as const;
}

export async function move(page: Page, uci: string, how: 'click' | 'drag' | 'tap' = 'click') {
  const [from, to] = [await centre(page, uci.slice(0, 2)), await centre(page, uci.slice(2, 4))];
  if (how === 'drag') {
    await page.mouse.move(...from);
    await page.mouse.down();
    await page.mouse.move(...to, { steps: 4 });
    return page.mouse.up();
  }
  for (const point of [from, to])
    await (how === 'tap' ? page.touchscreen.tap(...point) : page.mouse.click(...point));
}

export async function type(page: Page, san: string) {
  await page.getByLabel('Type a move').fill(san);
  await page.keyboard.press('Enter');
}

export async function begin(page: Page, start: string) {
  await page.getByLabel('Start', { exact: true }).selectOption('From a position');
  await page.getByLabel('Starting FEN').fill(start);
  await button(page, 'Start a new game').click();
}

export async function load(page: Page, text: string) {
  await page.getByLabel('FEN or PGN').fill(text);
  await button(page, 'Load').click();
}

export async function downloaded(page: Page, name: string) {
  const [download] = await Promise.all([page.waitForEvent('download'), button(page, name).click()]);
  return Buffer.concat(await (await download.createReadStream()).toArray()).toString();
}

export const pgnFile = (text: string | Buffer, name = 'games.pgn') => ({
  name,
  mimeType: 'text/plain',
  buffer: Buffer.from(text),
});

/** Makes random moves, take-backs, new games and setting changes, and returns every stale paint. */
export function storm(page: Page, view: 'play' | 'analyse', steps: number) {
  return page.evaluate(
    async ([view, steps]) => {
      let seed = 1;
      const random = (below: number) => (seed = (seed * 48271) % 2147483647) % below;
      const find = (selector: string) => document.querySelector(selector) as HTMLInputElement;
      const press = (name: string) =>
        [...document.querySelectorAll('button')]
          .find((it) => (it.ariaLabel ?? it.textContent) === name)
          ?.click();
      const placement = () => (find('.board').dataset.fen ?? '').split(' ');
      const squares = () => placement()[0].replace(/\d/g, (gap) => '.'.repeat(Number(gap)));
      const manOn = (square: string) =>
        squares()[9 * (8 - Number(square[1])) + square.charCodeAt(0) - 97];
      const [faults, seen] = [[] as string[], { paints: 0, boards: 0 }];
      let last = '';
      new MutationObserver(() => {
        const [, turn, , , , number] = placement();
        const arrows = [...(find('.board').dataset.arrows ?? '').matchAll(/(?:best|other):(..)/g)];
        const lines = [...document.querySelectorAll('button.line')].map(
          (line) => line.textContent ?? '',
        );
        const hasScore = find('.eval-bar span').textContent !== '';
        if (placement().join() !== last) {
          // No search can have answered in the same task that changed the board.
          if (
            last &&
            (arrows.length > 0 || (hasScore && find('.eval-bar').ariaLabel?.match(/[+−#]/)))
          )
            faults.push(`kept on ${placement()}`);
          [last, seen.boards] = [placement().join(), seen.boards + 1];
        }
        for (const [arrow, from] of arrows)
          if (!(turn === 'w' ? /[A-Z]/ : /[a-z]/).test(manOn(from))) faults.push(arrow);
        for (const line of lines)
          if (!line.includes(` ${number}${turn === 'w' ? '. ' : '... '}`)) faults.push(line);
        seen.paints += Number(hasScore);
      }).observe(document.body, {
        subtree: true,
        attributes: true,
        childList: true,
        characterData: true,
      });

      const anyMove = async () => {
        const field = find('.move-field input');
        field.value = 'abcdefgh'[random(8)] + (3 + random(2));
        field.dispatchEvent(new Event('input', { bubbles: true }));
        await new Promise((resolve) => setTimeout(resolve));
        field.form?.requestSubmit();
      };
      const changeSetting = () => {
        const select = find('.panel select') as unknown as HTMLSelectElement;
        select.selectedIndex = random(select.length);
        select.dispatchEvent(new Event('change', { bubbles: true }));
      };
      const takeLine = () => (find('button.line') ? find('button.line').click() : press('Forward'));
      const actions =
        view === 'play'
          ? [
              anyMove,
              anyMove,
              () => press('Hint'),
              () => press('Take back'),
              () => press('Start a new game'),
              changeSetting,
            ]
          : [
              takeLine,
              takeLine,
              takeLine,
              takeLine,
              () => press('Back'),
              () => press('New board'),
              changeSetting,
            ];
      for (let step = 0; step < steps; step++) {
        await actions[random(actions.length)]();
        await new Promise((resolve) => setTimeout(resolve, random(40)));
      }
      return { faults, ...seen };
    },
    [view, steps] as const,
  );
}
