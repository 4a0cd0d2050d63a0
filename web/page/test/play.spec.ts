import { expect } from '@playwright/test';
import { begin, board, button, fen, go, move, myTurn, PAGE, storm, test, type } from './page';

test.beforeEach(({ page }) => page.goto(PAGE));

test('it opens ready to play, replies, takes back, and resumes after a reload', async ({
  page,
}) => {
  await move(page, 'e2e4', 'drag');
  await expect(page.locator('.move')).toHaveCount(2);
  await page.getByLabel('Opening book').uncheck();
  await type(page, 'a3');
  await expect(page.locator('.stats')).toContainText('first-move cut-offs');
  await expect(page.locator('.move')).toHaveCount(4);
  await page.getByText('Search log').click();
  await expect(page.locator('.log tbody tr').first()).toContainText('2...');
  const position = await fen(page);
  await page.reload();
  await expect(board(page)).toHaveAttribute('data-fen', position);
  await expect(page.getByLabel('Opening book')).not.toBeChecked();
  await button(page, 'Hint').click();
  await expect(board(page)).toHaveAttribute('data-arrows', /^best:/);
  await button(page, 'Take back').click();
  await expect(page.locator('.move')).toHaveCount(2);
  await page.getByLabel('House rules').check();
  await expect(button(page, 'Take back')).toBeDisabled();
});

test('a whole game by mouse, and then its review', async ({ page }) => {
  await begin(page, '4k3/8/8/3pP3/8/8/8/R3K2R w KQ d6');
  await move(page, 'e5d6');
  await expect(page.locator('.move').first()).toHaveText('exd6');
  await myTurn(page);
  await move(page, 'e1g1', 'drag');
  await expect(page.locator('.move').nth(2)).toContainText('O-O');
  await myTurn(page);
  await page.getByLabel('Level').selectOption('3000');
  await page.getByLabel('Thinking time').selectOption('0.1');
  while (await button(page, 'Hint').isEnabled()) {
    await button(page, 'Hint').click();
    await expect(board(page)).toHaveAttribute('data-arrows', /^best:/);
    const count = await page.locator('.move').count();
    await move(page, (await board(page).getAttribute('data-arrows'))?.slice(5, 9) ?? '');
    const [promotion, played] = [page.getByRole('dialog'), page.locator('.move').nth(count)];
    await expect(promotion.or(played)).toBeVisible();
    if (await promotion.isVisible()) await button(page, 'Queen').click();
    await expect(played).toBeVisible();
    await expect(page.locator('.status h2')).not.toContainText('thinking');
  }
  await expect(page.locator('.status h2')).toHaveText('You win by checkmate.');
  await button(page, 'Review this game').click();
  await expect(page.locator('.accuracy')).toContainText('%');
  await go(page, 'Library');
  await expect(page.locator('.games li')).toHaveText(/You – Gerenuk, level 9 1-0.*accuracy/);
});

test('a promotion is chosen or cancelled, and every ending says why', async ({ page }) => {
  await begin(page, '7k/1P1p1K2/3B2P1/8/8/8/8/8 w');
  await move(page, 'b7b8');
  await button(page, 'Cancel').click();
  await move(page, 'b7b8');
  await button(page, 'Knight').click();
  await expect(page.locator('.move')).toHaveText(['b8=N']);
  await expect(page.locator('.status h2')).toHaveText('A draw by stalemate.');
  for (const [start, san, ending] of [
    ['7k/8/8/8/8/8/r7/K7 w', 'Kxa2', 'A draw by insufficient material.'],
    ['7k/8/8/8/8/8/8/KR6 w - - 99 80', 'Rb2', 'A draw by the fifty-move rule.'],
  ]) {
    await begin(page, start);
    await type(page, san);
    await expect(page.locator('.status h2')).toHaveText(ending);
  }
});

test('Black in Chess960, and resigning', async ({ page }) => {
  await page.getByLabel('Your colour').selectOption('black');
  await page.getByLabel('Start', { exact: true }).selectOption('Chess960');
  await button(page, 'Start a new game').click();
  await expect(page.locator('.move')).toHaveCount(1);
  await button(page, 'Resign').click();
  await button(page, 'Really?').click();
  await expect(page.locator('.status h2')).toHaveText('Gerenuk wins by resignation.');
  await page.getByLabel('Your colour').selectOption('white');
  await begin(page, '7k/8/8/8/8/8/8/1RK5 w B');
  await move(page, 'c1b1');
  await expect(page.locator('.move').first()).toHaveText('O-O-O');
});

test('bad input gets its cause beside the field, and stays', async ({ page }) => {
  await type(page, 'Ke2');
  await expect(page.getByLabel('Type a move')).toHaveAccessibleDescription(/Illegal move/);
  await expect(page.getByLabel('Type a move')).toHaveValue('Ke2');
  await begin(page, '8/8 w');
  await expect(page.getByLabel('Starting FEN')).toHaveAccessibleDescription(/8 ranks/);
  expect(await fen(page)).toContain('rnbqkbnr');
});

test('no result is painted on a board that has changed', async ({ page }) => {
  for (const [view, steps] of [
    ['play', 200],
    ['analyse', 300],
  ] as const) {
    await page.goto(`${PAGE}#${view}`);
    await page.reload();
    await expect(board(page)).toBeVisible();
    const { faults, paints, boards } = await storm(page, view, steps);
    expect(faults).toEqual([]);
    expect(Math.min(paints, boards)).toBeGreaterThan(20);
  }
});

test('without storage it says so and goes on', async ({ page }) => {
  await page.addInitScript(() => {
    for (const name of ['localStorage', 'indexedDB']) {
      Object.defineProperty(window, name, {
        get: () => {
          throw new DOMException('Denied', 'SecurityError');
        },
      });
    }
  });
  await page.reload();
  await type(page, 'e4');
  await expect(page.locator('.warning')).toContainText('storage');
  await expect(page.locator('.move')).toHaveCount(2);
  await go(page, 'Library');
  await expect(page.locator('.library')).toContainText('storage is unavailable');
});
