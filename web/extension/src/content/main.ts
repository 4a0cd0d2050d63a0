/** The content script: it looks at the page and draws on it. The service worker decides. */

import { askBackground, listen } from '../messages';
import { chessCom } from '../sites/chesscom';
import type { View } from '../sites/dom';
import { lichess } from '../sites/lichess';
import { worldChess } from '../sites/worldchess';
import { fairPlay, settings, type Settings } from '../storage';
import { Overlay } from './overlay';
import { Watcher } from './watcher';

/** For what changes no node, such as an address, a field's value or a style sheet. */
const GLANCE_MILLISECONDS = 200;

const { hostname } = location;
const adapter =
  hostname === 'lichess.org' ? lichess() : hostname === 'www.chess.com' ? chessCom() : worldChess();
const [overlay, visit] = [new Overlay(), crypto.randomUUID()];
let view: View | undefined;
let chosen: Settings | undefined;

const watcher = new Watcher({
  look: async (sight) => askBackground('look', { sight, visit, title: document.title || hostname }),
  suggest: async (game) => askBackground('suggest', { game }),
  paint(suggestion) {
    if (!suggestion || !view || !chosen) return overlay.hide();
    overlay.show(suggestion, view.sight.orientation, chosen);
    overlay.cover(view.board);
  },
});

function glance(): void {
  // An extension that has been removed or updated can no longer learn of a lock.
  if (!chrome.runtime?.id) return overlay.hide();
  view = adapter();
  watcher.see(view.sight);
  overlay.cover(view.board);
}

new MutationObserver((changes) => {
  if (changes.some(({ target }) => target.nodeName !== 'GERENUK-OVERLAY')) glance();
}).observe(document, { childList: true, subtree: true, attributes: true, characterData: true });
setInterval(glance, GLANCE_MILLISECONDS);
for (const event of ['scroll', 'resize']) {
  addEventListener(event, () => overlay.cover(view?.board), { capture: true, passive: true });
}
// A page that comes back from the browser's cache has missed what happened meanwhile.
addEventListener('pageshow', ({ persisted }) => persisted && watcher.settingsChanged());

void settings.watch((value) => {
  chosen = value;
  watcher.settingsChanged();
});
void fairPlay.watch(() => watcher.fairPlayChanged());

const frame = document.createElement('iframe');
listen((message) => {
  if (message.to !== 'tab') return false;
  [frame.src, frame.style.display] = [chrome.runtime.getURL(`host.html?${message.host}`), 'none'];
  document.documentElement.append(frame);
  return new Promise((resolve) => (frame.onload = () => resolve(true)));
});
