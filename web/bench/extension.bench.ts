/** Measures the time from a settled move to its suggestion. It needs a quiet machine. */

import { AGAINST_AI, overlay, show, test } from '../extension/test/browser';
import type { Mock } from '../extension/test/mocks/site';

const GAME =
  'd4 h6 c4 a6 Nc3 b6 e4 g6 Nf3 Bg7 Be2 Bb7 O-O d6 Be3 Nd7 Qc2 e6 Rad1 Ne7 h3 g5 a3 Ng6'.split(' ');

for (const [address, scene] of [
  ['lichess.org/AbCd1234wxyz', { data: AGAINST_AI }],
  ['www.chess.com/play/computer', { boardId: 'board-play-computer' }],
] as const) {
  test(`suggestions on ${address}`, async ({ chrome }) => {
    const [page, times] = [await chrome.open(address, scene), [] as number[]];
    await overlay(page).waitFor({ state: 'attached' });
    for (let plies = 2; plies <= GAME.length; plies += 2) {
      await show(page, { moves: GAME.slice(0, plies - 1).join(' ') });
      await page.waitForTimeout(700);
      const time = await page.evaluate(async (moves) => {
        (window as unknown as { mock: Mock }).mock.show({ moves });
        const until = async (condition: () => unknown) => {
          do await new Promise((resolve) => setTimeout(resolve));
          while (!condition());
          return performance.now();
        };
        await new Promise(requestAnimationFrame);
        const settled = await until(() => !document.querySelector('.anim'));
        return (await until(() => document.querySelector('gerenuk-overlay[data-move]'))) - settled;
      }, GAME.slice(0, plies).join(' '));
      times.push(Math.round(time));
    }
    console.log(`milliseconds to a suggestion: ${times.sort((a, b) => a - b)}`);
  });
}
