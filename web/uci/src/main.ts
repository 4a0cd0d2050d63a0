/**
 * `gerenuk-uci.js`: a UCI program under Node, and a Worker that takes and gives UCI strings. Either
 * way it runs itself again on a second thread, so that the first is free to hear `stop`.
 */

import { unpack } from '../../shared/src/module';
import { type FromThread, serve, type ToThread } from '../../shared/src/serve';
import { type Spawn, Thread, webWorker } from '../../shared/src/thread';
import { Conversation } from './conversation';

/** Set by the build. */
declare const PACKED_WASM: string;

const wasm = (): Promise<ArrayBuffer> => unpack(PACKED_WASM);

const INNER = 'gerenuk-inner';
const NODE_STACK_MEGABYTES = 16;

function sharedWord(): Int32Array | undefined {
  return typeof SharedArrayBuffer === 'undefined'
    ? undefined
    : new Int32Array(new SharedArrayBuffer(4));
}

/** It asks for no module by `require` or `import`, so it runs whatever kind of package it lies in. */
async function underNode(): Promise<void> {
  const { Worker, parentPort, workerData } = process.getBuiltinModule('node:worker_threads');
  if (parentPort && workerData?.role === INNER) {
    parentPort.on(
      'message',
      serve((message) => parentPort.postMessage(message)),
    );
    return;
  }
  const spawn: Spawn = (receive) => {
    const worker = new Worker(
      process.getBuiltinModule('node:fs').realpathSync(process.argv[1] ?? ''),
      {
        workerData: { role: INNER },
        resourceLimits: { stackSizeMb: NODE_STACK_MEGABYTES },
      },
    );
    worker.on('message', (message: FromThread) => receive(message));
    worker.on('error', (cause) => receive({ type: 'crashed', cause: String(cause) }));
    return {
      post: (message) => worker.postMessage(message),
      terminate: () => void worker.terminate(),
    };
  };
  const thread = new Thread(spawn, await wasm(), sharedWord());
  const exit = (): void => void process.stdout.write('', () => process.exit(0));
  const conversation = new Conversation(thread, (line) => process.stdout.write(`${line}\n`), exit);
  // With nobody left to read the answers, there is nothing left to do.
  process.stdout.on('error', () => process.exit(0));
  if (process.argv.length > 2) {
    conversation.receive(process.argv.slice(2).join(' '));
    return conversation.close();
  }
  const lines = process.getBuiltinModule('node:readline').createInterface({ input: process.stdin });
  lines.on('line', (line) => conversation.receive(line)).on('close', () => conversation.close());
}

function asWorker(): void {
  if (self.name === INNER) {
    const receive = serve((message) => self.postMessage(message));
    self.onmessage = (event: MessageEvent<ToThread>) => receive(event.data);
    return;
  }
  const ready = wasm().then((bytes) => {
    const thread = new Thread(webWorker(self.location.href, INNER), bytes, sharedWord());
    return new Conversation(
      thread,
      (line) => self.postMessage(line),
      () => self.close(),
    );
  });
  self.onmessage = (event: MessageEvent<unknown>) => {
    const lines = String(event.data).split('\n');
    void ready.then((conversation) => lines.forEach((line) => conversation.receive(line)));
  };
}

if (typeof process === 'object') void underNode();
else asWorker();
