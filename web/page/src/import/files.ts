/** Users' files in and out. */

/** About 100,000 games. Larger collections are for the command line. */
export const MAX_BYTES = 100 << 20;

const ARCHIVES: [string, number[]][] = [
  ['zip', [0x50, 0x4b, 3, 4]],
  ['Zstandard', [0x28, 0xb5, 0x2f, 0xfd]],
  ['Zstandard', [0x50, 0x2a, 0x4d, 0x18]],
  ['bzip2', [0x42, 0x5a, 0x68, 0x39]],
  ['7z', [0x37, 0x7a, 0xbc, 0xaf]],
];

/** The text of a file, plain or gzip, in UTF-8, UTF-16 or Windows-1252. An error names the file. */
export async function readText(file: File): Promise<string> {
  try {
    const head = new Uint8Array(await file.slice(0, 4).arrayBuffer());
    const begins = (bytes: number[]): boolean => bytes.every((byte, index) => head[index] === byte);
    const archive = ARCHIVES.find(([, bytes]) => begins(bytes));
    if (archive) throw new Error(`this is a ${archive[0]} file; unpack it first`);
    const stream = begins([0x1f, 0x8b])
      ? file.stream().pipeThrough(new DecompressionStream('gzip'))
      : file.stream();
    return decode(await readAtMost(stream));
  } catch (cause) {
    throw new Error(`"${file.name}": ${(cause as Error).message}`, { cause });
  }
}

export async function readAtMost(
  stream: ReadableStream<Uint8Array<ArrayBuffer>>,
): Promise<Uint8Array> {
  const [reader, chunks] = [stream.getReader(), [] as Uint8Array<ArrayBuffer>[]];
  for (let size = 0; ;) {
    const { done, value } = await reader.read().catch((cause: unknown) => {
      throw new Error('the data is damaged or cut short', { cause });
    });
    if (done) return new Uint8Array(await new Blob(chunks).arrayBuffer());
    chunks.push(value);
    if ((size += value.length) > MAX_BYTES) {
      await reader.cancel();
      throw new Error(`larger than the limit of ${MAX_BYTES >> 20} MB`);
    }
  }
}

export function decode(bytes: Uint8Array): string {
  const [first, second] = bytes;
  const isLittle = (first === 0xff && second === 0xfe) || (first !== 0 && second === 0);
  const isBig = (first === 0xfe && second === 0xff) || (first === 0 && second !== 0);
  const text =
    isLittle || isBig
      ? new TextDecoder(isBig ? 'utf-16be' : 'utf-16le').decode(bytes)
      : byLines(bytes);
  if (text.slice(0, 1000).includes('\0'))
    throw new Error('this is not text, so neither PGN nor FEN');
  // Joined files have a byte order mark at each seam, and DOS ends a file with Ctrl-Z.
  return text
    .replace(/\r{1,2}\n|\r/g, '\n')
    .replaceAll('\ufeff', '')
    .replaceAll('\x1a', '');
}

/** Joined files often mix UTF-8 with Windows-1252, so a line that is not the one is the other. */
function byLines(bytes: Uint8Array): string {
  const [strict, old] = [
    new TextDecoder('utf-8', { fatal: true }),
    new TextDecoder('windows-1252'),
  ];
  try {
    return strict.decode(bytes);
  } catch {
    const middle = bytes.length >> 1;
    const cut =
      bytes.subarray(0, -1).indexOf(0x0a, middle) + 1 ||
      bytes.subarray(0, -1).lastIndexOf(0x0a, middle) + 1;
    return cut === 0
      ? old.decode(bytes)
      : byLines(bytes.subarray(0, cut)) + byLines(bytes.subarray(cut));
  }
}

export function download(name: string, games: string[]): void {
  offer(
    name,
    new Blob(
      games.map((pgn) => `${pgn}\n`),
      { type: 'application/x-chess-pgn' },
    ),
  );
}

export function offer(name: string, contents: Blob): void {
  const link = document.createElement('a');
  link.href = URL.createObjectURL(contents);
  link.download = name;
  link.click();
  setTimeout(() => URL.revokeObjectURL(link.href), 60_000);
}
