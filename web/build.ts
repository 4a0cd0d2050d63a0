/** Builds `dist/` from the WebAssembly module whose path is the argument. */

import { createHash } from 'node:crypto';
import { copyFileSync, mkdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { gzipSync } from 'node:zlib';
import { buildSync } from 'esbuild';

const DIST = new URL('../dist/', import.meta.url);
const NOTICE = 'Gerenuk, GPL-3.0-or-later. Its source code says how to build this file.';

function bundle(entry: string, constants: Record<string, string> = {}): string {
  const define = Object.entries(constants).map(([name, text]) => [name, JSON.stringify(text)]);
  const { outputFiles } = buildSync({
    entryPoints: [entry],
    define: Object.fromEntries(define),
    target: ['chrome103', 'firefox115', 'safari16.4'],
    bundle: true,
    minify: true,
    write: false,
  });
  return outputFiles.map((file) => file.text).join('');
}

function page(packed: string): string {
  const script = bundle('page/src/main.tsx', { WORKER_SOURCE: bundle('shared/src/worker.ts') });
  const style = bundle('page/src/style/index.css');
  const hash = (text: string): string =>
    `'sha256-${createHash('sha256').update(text).digest('base64')}'`;
  const policy = [
    "default-src 'none'",
    `script-src ${hash(script)} 'wasm-unsafe-eval'`,
    `style-src ${hash(style)}`,
    // The one style attribute that Chessground sets, on its layers of arrows.
    `style-src-attr 'unsafe-hashes' ${hash('color-scheme:light only')}`,
    'worker-src blob:',
    'img-src data:',
    // Imports, and whichever sync server the user names.
    'connect-src https: http://localhost:* http://127.0.0.1:*',
    "base-uri 'none'",
    "form-action 'none'",
  ];
  const icon = `data:image/svg+xml,${encodeURIComponent(readFileSync('page/icon.svg', 'utf8'))}`;
  const parts: Record<string, string> = { notice: NOTICE, policy: policy.join('; '), icon, packed };
  parts.style = `<style>${style}</style>`;
  parts.script = `<script>${script}</script>`;
  const template = readFileSync('page/index.html', 'utf8');
  return template.replace(
    /(?:<!-- )?\{\{(style|script)\}\} -->|\{\{(\w+)\}\}/g,
    (_, a, b) => parts[a ?? b] ?? '',
  );
}

function extension(module: string): void {
  const folder = new URL('extension/', DIST);
  rmSync(folder, { recursive: true, force: true });
  mkdirSync(folder);
  const save = (name: string, text: string): void => writeFileSync(new URL(name, folder), text);
  const entries = {
    'background.js': 'extension/src/background/main.ts',
    'content.js': 'extension/src/content/main.ts',
    'host.js': 'extension/src/host/main.ts',
    'page.js': 'extension/src/pages/page.ts',
    'popup.js': 'extension/src/pages/popup.tsx',
    'worker.js': 'shared/src/worker.ts',
    'style.css': 'page/src/style/index.css',
  };
  for (const [name, entry] of Object.entries(entries)) save(name, bundle(entry));
  const template = readFileSync('extension/document.html', 'utf8');
  for (const name of ['host', 'page', 'popup'])
    save(`${name}.html`, template.replace('{{name}}', name));
  const copies = {
    'gerenuk.wasm': module,
    'manifest.json': 'extension/manifest.json',
    'icon.png': 'extension/icon.png',
    LICENSE: '../LICENSE',
  };
  for (const [name, source] of Object.entries(copies)) copyFileSync(source, new URL(name, folder));
  console.log('dist/extension/');
}

function write(name: string, text: string, mode = 0o644): void {
  writeFileSync(new URL(name, DIST), text, { mode });
  console.log(`dist/${name}: ${(Buffer.byteLength(text) / 1e6).toFixed(2)} MB`);
}

const module = process.argv[2] ?? '';
const packed = gzipSync(readFileSync(module), { level: 9 }).toString('base64');
mkdirSync(DIST, { recursive: true });
write('gerenuk.html', page(packed));
const uci = bundle('uci/src/main.ts', { PACKED_WASM: packed });
write('gerenuk-uci.js', `#!/usr/bin/env node\n// ${NOTICE}\n${uci}`, 0o755);
extension(module);
