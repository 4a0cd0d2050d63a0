/** The inside of an engine's thread. */

import { CAN_SUSPEND, type Call, type Entry, load } from './module';

export type ToThread =
  | { type: 'start'; wasm: ArrayBuffer; shared?: Int32Array }
  | { type: 'run'; entry: Entry; text: string }
  | { type: 'signals'; bits: number };

export type FromThread =
  | { type: 'text'; text: string }
  | { type: 'searching' }
  | { type: 'done' }
  | { type: 'crashed'; cause: string };

const NAP_MILLISECONDS = 4;

/**
 * Returns the handler of the thread's messages. A busy thread gets none, so a search learns of
 * signals through shared memory where there is any, or else by suspending itself for a moment.
 */
export function serve(post: (message: FromThread) => void): (message: ToThread) => void {
  let call: Promise<Call> | undefined;
  let bits = 0;

  function start(wasm: ArrayBuffer, shared?: Int32Array): Promise<Call> {
    const fromMemory = (memory: Int32Array) => (maySleep: boolean) => {
      if (maySleep) Atomics.wait(memory, 0, Atomics.load(memory, 0), NAP_MILLISECONDS);
      return Atomics.load(memory, 0);
    };
    const host = {
      send: (text: string) => post({ type: 'text', text }),
      beginSearch: () => post({ type: 'searching' }),
      signals: shared ? fromMemory(shared) : CAN_SUSPEND ? afterMessages(() => bits) : () => 0,
    };
    return load(wasm, host, !shared);
  }

  async function run(entry: Entry, text: string): Promise<void> {
    bits = 0;
    try {
      await (
        await call
      )?.(entry, text);
      post({ type: 'done' });
    } catch (cause) {
      post({ type: 'crashed', cause: String(cause) });
    }
  }

  return (message) => {
    if (message.type === 'start') call = start(message.wasm, message.shared);
    else if (message.type === 'run') void run(message.entry, message.text);
    else bits = message.bits;
  };
}

/** Reads a value once the messages that are waiting have been handled. A timer would be slower. */
function afterMessages(read: () => number): (maySleep: boolean) => Promise<number> {
  const { port1, port2 } = new MessageChannel();
  return (maySleep) =>
    new Promise((resolve) => {
      port1.onmessage = () => resolve(read());
      if (maySleep) setTimeout(() => resolve(read()), NAP_MILLISECONDS);
      else port2.postMessage(null);
    });
}
