import { expect, test, vi } from 'vitest';
import { Engine } from '../src/engine';
import type { FromThread, ToThread } from '../src/serve';
import { Thread } from '../src/thread';

/** Each thread that is started behaves as the next script says. */
function engineWith(...scripts: ('answers' | 'crashes' | 'hangs')[]) {
  const terminate = vi.fn();
  const spawn = (receive: (message: FromThread) => void) => {
    const script = scripts.shift();
    const post = (message: ToThread) =>
      queueMicrotask(() => {
        if (message.type !== 'run' || script === 'hangs') return;
        if (script === 'crashes') return receive({ type: 'crashed', cause: 'out of memory' });
        receive({ type: 'text', text: '{"result":"a FEN"}' });
        receive({ type: 'done' });
      });
    return { post, terminate };
  };
  const engine = new Engine(new Thread(spawn, new ArrayBuffer(0)));
  return {
    ask: (signal?: AbortSignal) => engine.ask('chess960', { number: 0 }, { signal }),
    terminate,
  };
}

test('a request survives one crash, and a second is reported without spoiling the next', async () => {
  expect(await engineWith('crashes', 'answers').ask()).toBe('a FEN');
  const { ask } = engineWith('crashes', 'crashes', 'answers');
  await expect(ask()).rejects.toThrow('out of memory');
  expect(await ask()).toBe('a FEN');
});

test('a thread that does not stop is ended, and the next request gets a new one', async () => {
  const [{ ask, terminate }, controller] = [engineWith('hangs', 'answers'), new AbortController()];
  const [first, second] = [ask(controller.signal), ask()];
  setTimeout(() => controller.abort());
  await expect(first).rejects.toThrow('abort');
  expect([await second, terminate.mock.calls.length]).toEqual(['a FEN', 1]);
});
