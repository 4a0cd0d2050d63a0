/** Chromium with the built extension, and mock sites in place of the network. */

import { cpSync, readFileSync, writeFileSync } from 'node:fs';
import { fileURLToPath } from 'node:url';
import { test as base, type BrowserContext, chromium, expect, type Page } from '@playwright/test';
import { buildSync } from 'esbuild';
import type { Mock, Scene } from './mocks/site';

const [script, style] = ['extension/test/mocks/site.ts', 'page/src/style/index.css'].map(
  (entry) => buildSync({ entryPoints: [entry], bundle: true, write: false }).outputFiles[0].text,
);
const LAYOUT = `.board { display: block; float: left; width: 480px; margin: 40px; }
  wc-chess-board .piece, cg-piece { position: absolute; width: 12.5%; height: 12.5%; }`;

export const AGAINST_AI = { player: { color: 'white' }, opponent: { color: 'black', ai: 3 } };
export const AGAINST_PERSON = {
  player: { color: 'white' },
  opponent: { color: 'black', user: { username: 'Bo' } },
};
export const WORLD_GAME = 'worldchess.com/game/0a1b2c3d-0000-4000-8000-123456789abc';
/** White mates with Qxf7. */
export const BEFORE_MATE = 'e4 e5 Bc4 Nc6 Qh5 Nf6';

function html(scene: Scene) {
  const steps = [
    { ply: 0 },
    ...(scene.moves?.split(' ') ?? []).filter(Boolean).map((san) => ({ san })),
  ];
  const data =
    scene.data &&
    `<script id="page-init-data" type="application/json">${JSON.stringify({ data: { ...scene.data, steps } })}</script>`;
  return `<!doctype html><meta charset="utf-8"><title>A mock game</title><style>${style}${LAYOUT}</style>
    <body data-scene='${JSON.stringify(scene)}'><div id="boards"></div><div id="side"></div>${data ?? ''}<script>${script}</script>`;
}

export class Browser {
  /** What is served beside the pages, by address. */
  readonly files = new Map<string, string>();
  readonly scenes = new Map<string, Scene>();
  readonly hosts = new Set<string>();

  constructor(
    readonly context: BrowserContext,
    readonly origin: string,
  ) {}

  async open(address: string, scene: Scene) {
    const page = await this.context.newPage();
    this.scenes.set(`https://${address}`, scene);
    await page.goto(`https://${address}`);
    return page;
  }

  async own(name: string) {
    const page = await this.context.newPage();
    await page.goto(`${this.origin}/${name}`);
    return page;
  }

  /** Runs in one of the extension's own pages, where `chrome` is. */
  async inside<T>(work: () => T) {
    const page = await this.own('popup.html');
    return page.evaluate(work).finally(() => page.close());
  }

  statuses() {
    return this.inside(async () => {
      const all = Object.entries(await chrome.storage.session.get(null));
      return all
        .filter(([key]) => key.startsWith('status'))
        .map(([, text]) => text)
        .join(' ');
    });
  }

  async stopServiceWorker(page: Page) {
    const session = await this.context.newCDPSession(page);
    await session.send('ServiceWorker.enable');
    await session.send('ServiceWorker.stopAllWorkers');
  }
}

/** `prelude` runs first in the service worker. */
export const test = base.extend<{ prelude: string; chrome: Browser }>({
  prelude: ['', { option: true }],
  chrome: async ({ launchOptions, prelude }, use, { outputDir }) => {
    const folder = `${outputDir}/extension`;
    cpSync(fileURLToPath(new URL('../../../dist/extension', import.meta.url)), folder, {
      recursive: true,
    });
    writeFileSync(
      `${folder}/background.js`,
      prelude + readFileSync(`${folder}/background.js`, 'utf8'),
    );
    const args = [
      ...(launchOptions.args ?? []),
      `--disable-extensions-except=${folder}`,
      `--load-extension=${folder}`,
    ];
    const context = await chromium.launchPersistentContext('', { ...launchOptions, args });
    const worker = context.serviceWorkers()[0] ?? (await context.waitForEvent('serviceworker'));
    const browser = new Browser(context, worker.url().replace('/background.js', ''));
    await context.route(/^https:/, (route) => {
      const url = route.request().url();
      const [scene, body] = [browser.scenes.get(url), browser.files.get(url)];
      browser.hosts.add(new URL(url).hostname);
      if (scene) return route.fulfill({ contentType: 'text/html', body: html(scene) });
      return route.fulfill({
        status: body ? 200 : 404,
        body,
        headers: { 'access-control-allow-origin': '*' },
      });
    });
    await use(browser);
    await context.close();
    const visited = [...browser.scenes.keys()].map((url) => new URL(url).hostname);
    expect(
      [...browser.hosts].filter((host) => !visited.includes(host.replace('api.', ''))),
    ).toEqual([]);
  },
});

export const overlay = (page: Page) => page.locator('gerenuk-overlay');
export const show = (page: Page, change: Scene) =>
  page.evaluate((change) => (window as unknown as { mock: Mock }).mock.show(change), change);

/** The arrow's two ends, read back from where it is on the screen. */
export async function drawnMove(page: Page, isFlipped = false) {
  await expect(overlay(page)).toHaveAttribute('data-move');
  return page.evaluate((isFlipped) => {
    const board = (
      document.querySelector('cg-board, wc-chess-board') as Element
    ).getBoundingClientRect();
    const head = document
      .querySelector('gerenuk-overlay')
      ?.shadowRoot?.querySelector('.best polygon') as SVGPolygonElement;
    const ends = [new DOMPoint(0, 0), head.points[0]].map((point) =>
      point.matrixTransform(head.getScreenCTM() as DOMMatrix),
    );
    const index = (share: number) =>
      isFlipped ? 7 - Math.floor(8 * share) : Math.floor(8 * share);
    return ends
      .map(
        ({ x, y }) =>
          'abcdefgh'[index((x - board.x) / board.width)] +
          (8 - index((y - board.y) / board.height)),
      )
      .join('');
  }, isFlipped);
}
