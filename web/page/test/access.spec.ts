/** Keyboards, screen readers, phones and Firefox. */

import { AxeBuilder } from '@axe-core/playwright';
import { expect, type Page } from '@playwright/test';
import puppeteer from 'puppeteer-core';
import { findProgram } from '../../browsers';
import { begin, button, go, load, move, PAGE, SCHOLARS, test } from './page';

async function tabTo(page: Page, name: string) {
  const focused = () =>
    page.evaluate(() => document.activeElement?.ariaLabel ?? document.activeElement?.textContent);
  for (let presses = 0; presses < 60 && (await focused()) !== name; presses++)
    await page.keyboard.press('Tab');
  expect(await focused()).toBe(name);
}

test('a game and its review by keyboard alone, with the moves announced', async ({ page }) => {
  await page.goto(PAGE);
  const status = page.locator('main > [role=status]');
  await tabTo(page, 'Type a move');
  await page.keyboard.type('nf3\n');
  await expect(status).toContainText('Black: ');
  for (const name of ['Resign', 'Really?', 'Review this game']) {
    await tabTo(page, name);
    await page.keyboard.press('Enter');
  }
  await expect(status).toHaveText('The review is ready.');
  await page.keyboard.press('ArrowRight');
  await expect(status).toHaveText('White: knight f3. book. Develops the knight to f3.');
});

for (const colorScheme of ['light', 'dark'] as const) {
  test(`axe finds nothing serious in ${colorScheme} colours`, async ({ page }) => {
    await page.emulateMedia({ colorScheme });
    const check = async () => {
      const { violations } = await new AxeBuilder({ page }).analyze();
      const serious = violations.filter(
        ({ impact }) => impact === 'serious' || impact === 'critical',
      );
      expect(
        serious.flatMap(({ id, nodes }) => nodes.map((node) => `${id}: ${node.html}`)),
      ).toEqual([]);
    };
    await page.goto(`${PAGE}#review`);
    await load(page, SCHOLARS);
    await page.getByText('Accuracy and turning points').click();
    await page.locator('.move.blunder').first().click();
    await check();
    await button(page, /^Retry/).click();
    await check();
    for (const view of ['Play', 'Library', 'How it works', 'Analyse']) {
      await go(page, view);
      await check();
    }
    await page.getByText('Load, set up and share').click();
    await button(page, 'Set up').click();
    await check();
  });
}

test.describe('on a phone', () => {
  test.use({ viewport: { width: 360, height: 720 }, hasTouch: true, isMobile: true });

  test('a game and a review by touch, with nothing wider than the screen', async ({ page }) => {
    await page.goto(PAGE);
    await begin(page, '7k/8/5K2/8/8/8/8/R7 w');
    await move(page, 'f6g6', 'tap');
    await expect(page.locator('.move')).toHaveCount(2);
    await move(page, 'a1a8', 'tap');
    await button(page, 'Review this game').tap();
    await expect(page.locator('.accuracy')).toContainText('%');
    await button(page, 'To the end').tap();
    await expect(page.locator('.verdict')).toContainText('Gives checkmate');
    for (const view of ['Review', 'Play', 'Analyse', 'Library', 'How it works']) {
      await go(page, view);
      expect(await page.evaluate(() => document.documentElement.scrollWidth), view).toBe(360);
    }
  });
});

test('a game, a review and a change of position in Firefox', async () => {
  const browser = await puppeteer.launch({
    browser: 'firefox',
    executablePath: findProgram('FIREFOX', ['firefox-esr', 'firefox']),
    extraPrefsFirefox: { 'network.dns.disabled': true },
    // Firefox 140 lacks a command with which Puppeteer sets a viewport, so the window is sized.
    defaultViewport: null,
    args: ['--width=1280', '--height=950'],
  });
  try {
    const page = await browser.newPage();
    await page.goto(PAGE);
    // In Firefox 140 the page's ban on eval also stops Puppeteer's own waiting, so this polls.
    const poll = expect.configure({ timeout: 30_000 }).poll;
    const textOf = (selector: string) =>
      page.evaluate((selector) => document.querySelector(selector)?.textContent ?? '', selector);
    const says = (selector: string, text: string) => poll(() => textOf(selector)).toContain(text);
    const boxOf = async (selector: string, text = '') => {
      let box: DOMRect | undefined;
      const look = () =>
        page.evaluate(
          (selector, text) =>
            [...document.querySelectorAll(selector)]
              .find((element) => element.textContent?.includes(text))
              ?.getBoundingClientRect()
              .toJSON() as DOMRect | undefined,
          selector,
          text,
        );
      await poll(async () => (box = await look()), `${selector} ${text}`).toBeDefined();
      return box as DOMRect;
    };
    const click = async (text: string) => {
      const { x, y, width, height } = await boxOf('button', text);
      await page.mouse.click(x + width / 2, y + height / 2);
    };
    const { x, y, width } = await boxOf('cg-board');
    for (const row of [6.5, 4.5])
      await page.mouse.click(x + (4.5 * width) / 8, y + (row * width) / 8);
    await says('main > [role=status]', 'Black: ');
    for (const text of ['Resign', 'Really?', 'Review this game']) await click(text);
    await says('.accuracy', '%');
    await page.click('a[href="#analyse"]');
    await says('button.line', ' 1. ');
    await page.keyboard.press('ArrowRight');
    await says('button.line', ' 1... ');
    await page.click('a[href="#library"]');
    await says('.games', 'You – Gerenuk');
    expect(await page.$$('.warning')).toEqual([]);
  } finally {
    await browser.close();
  }
});
