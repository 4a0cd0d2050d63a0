import { expect } from '@playwright/test';
import {
  board,
  button,
  centre,
  downloaded,
  fen,
  go,
  load,
  move,
  PAGE,
  pgnFile,
  SCHOLARS,
  test,
  type,
} from './page';

test('analysis has lines, arrows, a caption, its motif and the terms', async ({ page }) => {
  await page.goto(`${PAGE}#analyse`);
  await load(page, 'r3k3/8/8/3N4/8/8/7P/4K3 w');
  await expect(page.locator('.lines .caption')).toContainText(
    'Nc7+ Forks the king and the rook on a8',
  );
  await expect(page.locator('button.line')).toHaveCount(3);
  await expect(board(page)).toHaveAttribute(
    'data-arrows',
    /^best:d5c7 other:.* motif:c7e8 motif:c7a8$/,
  );
  await page.getByText('What the position is made of').click();
  await expect(page.getByRole('row', { name: /Material −/ })).toBeVisible();
  await load(page, '1. e4 e5 2. Ke3');
  await expect(page.getByLabel('FEN or PGN')).toHaveAccessibleDescription(/Ke3/);
  expect(await fen(page)).toContain('r3k3');
});

test('variations are walked, judged, exported and carried by a link', async ({ page, context }) => {
  await context.grantPermissions(['clipboard-read', 'clipboard-write']);
  await page.goto(`${PAGE}#analyse`);
  const hostile = '<img src=x onerror=alert(1)> 100% + &';
  await page
    .getByLabel('Open a file')
    .setInputFiles(
      pgnFile(
        Buffer.from(
          `[White "Réti ${hostile}"]\r\r1. f3 {${hostile}} e5 2. e3 (2. Kf2) *`,
          'latin1',
        ),
      ),
    );
  await expect(page.locator('.remark')).toHaveText(hostile);
  await page.getByLabel('Engine').uncheck();
  await expect(page.locator('.stats')).toContainText(`Réti ${hostile}`);
  await page.getByLabel('Engine').check();
  for (const key of ['End', 'ArrowDown']) await page.keyboard.press(key);
  await expect(page.locator('.move[aria-current]')).toContainText('Kf2');
  await page.keyboard.press('ArrowLeft');
  await move(page, 'g2g4');
  await expect(page.locator('.verdict')).toContainText('Allows Qh4#');
  expect(await downloaded(page, 'Export PGN')).toContain('2. e3 (2. Kf2) (2. g4)');
  await button(page, 'Copy link').click();
  const link = await page.evaluate(() => navigator.clipboard.readText());
  await button(page, 'Delete from here').click();
  await expect(page.locator('.variation')).toHaveCount(1);
  await page.goto(link);
  await expect(page.locator('.variation')).toHaveCount(2);
  await expect(page.locator('.remark')).toHaveText(hostile);
  await page.goto(`${PAGE}#pgn=1.%20e5%`);
  await expect(page.locator('.warning')).toContainText('This link is damaged');
  await expect(page.locator('.variation')).toHaveCount(2);
});

test('the editor refuses an impossible position, and takes a possible one', async ({ page }) => {
  await page.goto(`${PAGE}#analyse`);
  await button(page, 'Set up').click();
  await button(page, 'Empty board').click();
  for (const [piece, square] of [
    ['White king', 'e1'],
    ['White rook', 'a1'],
    ['Black king', 'e8'],
  ]) {
    await button(page, 'Use this position').click();
    await expect(page.getByLabel('FEN', { exact: true })).toHaveAccessibleDescription(/king/);
    await button(page, piece).click();
    await page.mouse.click(...(await centre(page, square)));
    await expect(
      page.locator(`cg-board piece.${piece.toLowerCase().replace(' ', '.')}`),
    ).toBeVisible();
  }
  await page.getByLabel('White O-O-O').check();
  await button(page, 'Use this position').click();
  await expect(board(page)).toHaveAttribute('data-fen', '4k3/8/8/8/8/8/8/R3K3 w Q - 0 1');
});

test('a review explains a blunder, is retried, is exported, and survives a reload', async ({
  page,
}) => {
  await page.goto(`${PAGE}#review`);
  await load(page, SCHOLARS);
  await expect(page.locator('.accuracy')).toContainText('%');
  const { width, height } = (await page.locator('.graph').boundingBox()) ?? { width: 0, height: 0 };
  await page.locator('.graph').click({ position: { x: (width * 7) / 8, y: height / 2 } });
  await expect(page.locator('.verdict')).toContainText('4. Qe2??');
  await expect(page.locator('.verdict')).toContainText('Misses Qxf7#');
  expect(await downloaded(page, 'Export annotated PGN')).toContain('Gerenuk: blunder');
  await button(page, "Retry White's mistakes (1)").click();
  await type(page, 'Qxe5+');
  await expect(page.locator('.caption')).toContainText('Allows Nxe5');
  await move(page, 'h5f7');
  await expect(page.locator('.caption')).toContainText('Right');
  await button(page, 'Next').click();
  await button(page, 'Back to the review').click();
  await page.reload();
  await expect(page.locator('.verdict')).toContainText('Misses Qxf7#');
  await button(page, 'Better was Qxf7#').click();
  await expect(page.locator('.variation')).toContainText('Qxf7#');
  await go(page, 'Library');
  await page.getByLabel('Player').selectOption('Bo');
  await button(page, 'Practise: Mate').click();
  await button(page, 'Show the answer').click();
  await expect(board(page)).toHaveAttribute('data-arrows', /^best:/);
});

test('a worker that crashes is replaced', async ({ page }) => {
  await page.goto(`${PAGE}#analyse`);
  await expect(page.locator('button.line')).toHaveCount(3);
  const replacement = page.waitForEvent('worker');
  await page.workers()[0].evaluate(
    () =>
      void (performance.now = () => {
        throw new Error('crash');
      }),
  );
  await replacement;
  await type(page, 'e4');
  await expect(page.locator('button.line').first()).toContainText('1...');
});
