import { execFileSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { resolve } from 'node:path';
import { fileURLToPath } from 'node:url';
import { expect, test } from '@playwright/test';

const PROGRAM = fileURLToPath(new URL('../../../dist/gerenuk-uci.js', import.meta.url));
/** `cargo test` has built it. */
const NATIVE = resolve('..', process.env.CARGO_TARGET_DIR ?? 'target', 'debug/gerenuk');
const node = (input: string) =>
  execFileSync(process.execPath, [PROGRAM], { input, encoding: 'utf8' });

test('under Node it searches the very nodes that the native engine does', () => {
  const native = execFileSync(NATIVE, ['bench', '7'], { encoding: 'utf8' });
  const nodes = (output: string) => /^(\d+) nodes/m.exec(output)?.[1];
  expect(Number(nodes(node('bench 7\n')))).toBe(Number(nodes(native) ?? -1));
});

test('under Node it hears isready and stop during a search, and ends with its input', () => {
  const output = node(
    'uci\ngo infinite\nisready\nstop\nposition startpos moves e2e5\ngo depth 3\n',
  );
  expect(output.match(/^(uciok|readyok|bestmove|info string error)/gm)).toEqual([
    'uciok',
    'readyok',
    'bestmove',
    'info string error',
    'bestmove',
  ]);
});

for (const canSuspend of [true, false]) {
  test(`as a Worker ${canSuspend ? 'with' : 'without'} suspending, it stops and keeps its position`, async ({
    page,
  }) => {
    const body =
      (canSuspend ? '' : 'delete WebAssembly.Suspending;') +
      readFileSync(PROGRAM, 'utf8').replace(/^#!.*/, '');
    const server = createServer(({ url }, response) =>
      url?.endsWith('.js')
        ? response.setHeader('content-type', 'text/javascript').end(body)
        : response.end(),
    ).unref();
    await new Promise<void>((listening) => server.listen(0, '127.0.0.1', listening));
    await page.goto(`http://127.0.0.1:${(server.address() as AddressInfo).port}/`);
    const answers = await page.evaluate(async () => {
      const worker = new Worker('gerenuk-uci.js');
      const ask = (line: string, answer: string) =>
        new Promise<string>((resolve) => {
          worker.onmessage = ({ data }) => data.startsWith(answer) && resolve(data);
          worker.postMessage(line);
        });
      await ask('uci', 'uciok');
      worker.postMessage('position fen r3k3/8/8/3N4/8/8/7P/4K3 w');
      await ask('go infinite', 'info depth 10');
      return [await ask('stop', 'bestmove'), await ask('go depth 8', 'bestmove')];
    });
    expect(answers.map((answer) => answer.split(' ')[1])).toEqual(['d5c7', 'd5c7']);
  });
}
