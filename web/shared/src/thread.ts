/** The outside of an engine's thread: it runs one job at a time, and is replaced if it fails. */

import { CAN_SUSPEND, type Entry } from './module';
import type { FromThread, ToThread } from './serve';

export interface Port {
  post(message: ToThread): void;
  terminate(): void;
}

export type Spawn = (receive: (message: FromThread) => void) => Port;

export interface Listener {
  text(text: string): void;
  searching?(): void;
}

/** The thread was ended in the middle of a job, and all that it knew is lost. */
export class ThreadLost extends Error {}

/** How long a job may ignore a signal. Where it cannot hear one, only a short job is spared. */
const PATIENCE_MILLISECONDS = { hearing: 5000, deaf: 50 };

export class Thread {
  private port?: Port;
  private job?: { listener: Listener; resolve(): void; reject(cause: Error): void };
  private deadline?: ReturnType<typeof setTimeout>;
  readonly canHear: boolean;

  constructor(
    private readonly spawn: Spawn,
    private readonly wasm: ArrayBuffer,
    private readonly shared?: Int32Array,
  ) {
    this.canHear = shared !== undefined || CAN_SUSPEND;
  }

  /** The job before it must be over. */
  run(entry: Entry, text: string, listener: Listener): Promise<void> {
    if (this.shared) Atomics.store(this.shared, 0, 0);
    return new Promise((resolve, reject) => {
      const port = (this.port ??= this.start());
      this.job = { listener, resolve, reject };
      port.post({ type: 'run', entry, text });
    });
  }

  signal(bits: number): void {
    if (this.shared) {
      Atomics.store(this.shared, 0, bits);
      Atomics.notify(this.shared, 0);
    } else {
      this.port?.post({ type: 'signals', bits });
    }
  }

  /** Ends the thread by force, unless its job ends soon. */
  insist(): void {
    if (!this.job) return;
    const patience = PATIENCE_MILLISECONDS[this.canHear ? 'hearing' : 'deaf'];
    this.deadline ??= setTimeout(() => this.close('the engine did not stop'), patience);
  }

  /** The next job starts a new thread. */
  close(cause = 'the engine was closed'): void {
    this.port?.terminate();
    this.port = undefined;
    this.takeJob()?.reject(new ThreadLost(cause));
  }

  private start(): Port {
    const port = this.spawn((message) => {
      // A thread that was ended may have had messages on their way.
      if (port !== this.port) return;
      if (message.type === 'text') this.job?.listener.text(message.text);
      else if (message.type === 'searching') this.job?.listener.searching?.();
      else if (message.type === 'done') this.takeJob()?.resolve();
      else this.close(message.cause);
    });
    port.post({ type: 'start', wasm: this.wasm, shared: this.shared });
    return port;
  }

  private takeJob(): typeof this.job {
    const job = this.job;
    clearTimeout(this.deadline);
    this.job = this.deadline = undefined;
    return job;
  }
}

export function webWorker(url: string, name = 'engine'): Spawn {
  return (receive) => {
    const worker = new Worker(url, { name });
    worker.onmessage = (event: MessageEvent<FromThread>) => receive(event.data);
    worker.onerror = (event) => {
      event.preventDefault();
      receive({ type: 'crashed', cause: event.message || 'the worker did not start' });
    };
    return { post: (message) => worker.postMessage(message), terminate: () => worker.terminate() };
  };
}
