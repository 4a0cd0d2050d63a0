/** Puts the page's parts together. */

import { render } from 'preact';
import { Engine, loadRules, messageOf } from '../../shared/src/engine';
import { Thread, webWorker } from '../../shared/src/thread';
import { App } from './state/app';
import { NO_OVERSEER, type Overseer } from './state/services';
import { Shell } from './views/Shell';

export async function start(
  wasm: () => Promise<ArrayBuffer>,
  workerUrl: string,
  overseer: Overseer = NO_OVERSEER,
): Promise<void> {
  const root = document.getElementById('app') as HTMLElement;
  try {
    const bytes = await wasm();
    const engine = (): Engine => new Engine(new Thread(webWorker(workerUrl), bytes));
    const app = new App({
      overseer,
      rules: await loadRules(bytes),
      live: engine(),
      coach: engine(),
      clerk: engine(),
    });
    render(<Shell app={app} />, root);
  } catch (cause) {
    root.textContent = `Gerenuk cannot start. It needs a browser from 2023 or later. ${messageOf(cause)}`;
  }
}
