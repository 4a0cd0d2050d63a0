import { expect, test } from 'vitest';
import { Desk } from '../src/desk';
import type { Asker } from '../src/engine';

test('only the latest job of the current board and settings paints, whenever the others answer', async () => {
  let seed = 1;
  const random = (below: number) => (seed = (seed * 48271) % 2147483647) % below;
  const answers: (() => void)[] = [];
  // It ignores every signal to stop, and answers in any order.
  const engine = {
    ask: (_op: string, _request: object, { progress }: { progress(value: null): void }) =>
      new Promise((resolve) =>
        answers.push(
          () => progress(null),
          () => resolve(null),
        ),
      ),
  } as Asker;
  let [current, paints] = [-1, 0];
  const stale: number[] = [];
  const desk = new Desk(
    () => (current = -1),
    (cause) => expect.fail(String(cause)),
  );
  for (let step = 0; step < 5000; step++) {
    const paint = () => void (current === step ? paints++ : stale.push(step));
    const action = random(8);
    if (action === 0) desk.setBoard('the same FEN');
    else if (action === 1) desk.reconfigure();
    else if (action < 4) {
      current = step;
      desk.run('search', engine, 'catalogue', { text: '' }, { progress: paint, result: paint });
    } else answers.splice(-1 - random(4), 1)[0]?.();
    await new Promise(setImmediate);
  }
  expect(stale).toEqual([]);
  expect(paints).toBeGreaterThan(100);
});
