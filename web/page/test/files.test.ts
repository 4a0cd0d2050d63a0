import { gzipSync } from 'node:zlib';
import { expect, test } from 'vitest';
import { MAX_BYTES, readText } from '../src/import/files';

const TEXT = '[White "Réti"]\n[Black "Euwe"]\n\n1. e4 *\n';
const read = (...parts: (Buffer | string)[]) => readText(new File(parts as BlobPart[], 'a.pgn'));

test('a file reads alike however it was saved', async () => {
  const little = Buffer.from(`\ufeff${TEXT}`, 'utf16le');
  const encodings = [
    `\ufeff${TEXT}`,
    Buffer.from(TEXT, 'latin1'),
    little,
    little.subarray(2),
    Buffer.from(little).swap16(),
  ];
  const endings = ['\r\n', '\r', '\r\r\n'].map((end) => TEXT.replaceAll('\n', end));
  for (const saved of [...encodings, ...endings, gzipSync(TEXT), `${TEXT}\x1a`])
    expect(await read(saved)).toBe(TEXT);
  expect(await read(TEXT, Buffer.from(TEXT, 'latin1'), `\ufeff${TEXT}`)).toBe(TEXT.repeat(3));
});

test('what cannot be read is refused with its name and the cause', async () => {
  await expect(read('PK\x03\x04')).rejects.toThrow('"a.pgn": this is a zip file');
  await expect(read('\x89PNG\0\0\0')).rejects.toThrow('not text');
  await expect(read(gzipSync(TEXT).subarray(0, 20))).rejects.toThrow('damaged or cut short');
  await expect(read(gzipSync(Buffer.alloc(MAX_BYTES + 1, 32), { level: 1 }))).rejects.toThrow(
    'limit of 100 MB',
  );
});
