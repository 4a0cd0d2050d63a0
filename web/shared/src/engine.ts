/** Typed requests to the module: at once for the rules, and in turn on a thread for the rest. */

import { load, STOP } from './module';
import type { Op, ProgressOf, Reply, RequestOf, ResultOf } from './protocol';
import { type Thread, ThreadLost } from './thread';

export interface Options<O extends Op> {
  signal?: AbortSignal;
  progress?(progress: ProgressOf<O>): void;
}

export interface Asker {
  ask<O extends Op>(op: O, request: RequestOf<O>, options?: Options<O>): Promise<ResultOf<O>>;
}

/** For the requests that take no time. It throws the module's message if one is refused. */
export type Rules = <
  O extends 'position' | 'parseMove' | 'chess960' | 'terms' | 'write' | 'summarise',
>(
  op: O,
  request: RequestOf<O>,
) => ResultOf<O>;

/** A lone half of a surrogate pair would make the JSON unreadable as UTF-8. */
function encode(op: Op, request: object): string {
  const mend = (_key: string, value: unknown): unknown =>
    typeof value === 'string' ? value.replace(/\p{Surrogate}/gu, '\ufffd') : value;
  return JSON.stringify({ op, ...request }, mend);
}

function resultOf<O extends Op>(reply: Reply<O> | undefined): ResultOf<O> {
  if (reply && 'result' in reply) return reply.result;
  throw new Error(reply && 'error' in reply ? reply.error : 'the engine gave no answer');
}

export async function loadRules(wasm: ArrayBuffer): Promise<Rules> {
  let reply = '';
  const call = await load(wasm, { send: (text) => (reply = text) });
  return (op, request) => {
    void call('request', encode(op, request));
    return resultOf(JSON.parse(reply) as Reply<typeof op>);
  };
}

export class Engine implements Asker {
  private queue: Promise<unknown> = Promise.resolve();

  constructor(private readonly thread: Thread) {}

  /** Rejects if the signal aborts. After a crash the request is tried once more, on a new thread. */
  ask<O extends Op>(op: O, request: RequestOf<O>, options: Options<O> = {}): Promise<ResultOf<O>> {
    const attempt = (): Promise<ResultOf<O>> => this.attempt(encode(op, request), options);
    const answer = this.queue.then(attempt).catch((cause: unknown) => {
      if (cause instanceof ThreadLost) return attempt();
      throw cause;
    });
    this.queue = answer.catch(() => undefined);
    return answer;
  }

  private async attempt<O extends Op>(text: string, options: Options<O>): Promise<ResultOf<O>> {
    const { signal } = options;
    signal?.throwIfAborted();
    const stop = (): void => {
      this.thread.signal(STOP);
      this.thread.insist();
    };
    let last: Reply<O> | undefined;
    const listen = (reply: string): void => {
      last = JSON.parse(reply) as Reply<O>;
      if ('progress' in last && !signal?.aborted) options.progress?.(last.progress);
    };
    signal?.addEventListener('abort', stop);
    try {
      await this.thread.run('request', text, { text: listen });
    } finally {
      signal?.removeEventListener('abort', stop);
    }
    signal?.throwIfAborted();
    return resultOf(last);
  }
}

export function messageOf(cause: unknown): string {
  const text = cause instanceof Error ? cause.message : String(cause);
  return text.charAt(0).toUpperCase() + text.slice(1) + (/[.?]$/.test(text) ? '' : '.');
}
