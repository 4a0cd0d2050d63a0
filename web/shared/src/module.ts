/** One instance of the WebAssembly module. `crates/wasm/src/abi.rs` is the other side. */

export type Entry = 'uci' | 'request';

export const STOP = 1;
export const PONDER_HIT = 2;
export const ABANDONED = 4;

export interface Host {
  send(text: string): void;
  beginSearch?(): void;
  /** It may return a promise only if the module is loaded as suspending. */
  signals?(maySleep: boolean): number | Promise<number>;
}

type Exports = Record<Entry, () => void> & {
  memory: WebAssembly.Memory;
  reserve(length: number): number;
};

/** JavaScript Promise Integration, which not every browser has. */
const { Suspending, promising } = WebAssembly as {
  Suspending?: new (suspended: CallableFunction) => WebAssembly.ImportValue;
  promising?: (entry: () => void) => () => Promise<void>;
};

export const CAN_SUSPEND = Suspending !== undefined;

export type Call = (entry: Entry, text: string) => void | Promise<void>;

export async function load(wasm: BufferSource, host: Host, suspends = false): Promise<Call> {
  const decoder = new TextDecoder();
  // An address comes as a signed number.
  const memoryAt = (address: number, length: number): Uint8Array =>
    new Uint8Array(exports.memory.buffer, address >>> 0, length);
  const signals = (maySleep: number): number | Promise<number> => host.signals?.(!!maySleep) ?? 0;
  const { instance } = await WebAssembly.instantiate(wasm, {
    host: {
      send: (address: number, length: number) =>
        host.send(decoder.decode(memoryAt(address, length))),
      begin_search: () => host.beginSearch?.(),
      milliseconds: () => performance.now(),
      random: Math.random,
      signals: suspends && Suspending ? new Suspending(signals) : signals,
    },
  });
  const exports = instance.exports as Exports;
  return (entry, text) => {
    const bytes = new TextEncoder().encode(text);
    memoryAt(exports.reserve(bytes.length), bytes.length).set(bytes);
    return suspends && promising ? promising(exports[entry])() : exports[entry]();
  };
}

/** The module's bytes, from the gzip in base 64 that a build embeds. */
export async function unpack(packed: string): Promise<ArrayBuffer> {
  const text = atob(packed);
  const bytes = new Uint8Array(text.length);
  for (let index = 0; index < text.length; index++) bytes[index] = text.charCodeAt(index);
  const stream = new Blob([bytes]).stream().pipeThrough(new DecompressionStream('gzip'));
  return new Response(stream).arrayBuffer();
}
