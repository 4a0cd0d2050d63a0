/** The service worker. It has the rules, but never searches. */

import { loadRules } from '../../../shared/src/engine';
import { type BackgroundMessage, listen } from '../messages';
import { moduleBytes } from '../module';
import { suggest, useWait } from './adviser';
import { Archive } from './archive';
import { Referee } from './referee';

const ready = moduleBytes()
  .then(loadRules)
  .then((rules) => {
    const archive = new Archive(rules);
    return { archive, referee: new Referee(rules, archive) };
  });

let queue: Promise<unknown> = ready;

/** Storage has no transactions, so all that reads and then writes it takes turns. */
function inTurn<T>(work: () => Promise<T>): Promise<T> {
  const done = queue.then(work);
  queue = done.catch(() => undefined);
  return done;
}

async function answer(message: BackgroundMessage, tab: number): Promise<unknown> {
  if (message.type === 'suggest')
    return inTurn(async () => undefined).then(() => suggest(tab, message.game));
  const { archive, referee } = await ready;
  const { grant, waiting } = await inTurn(() => referee.look(tab, message));
  if (waiting) void useWait(tab, waiting);
  void archive.catchUp(inTurn, tab);
  return grant && { game: grant.game, fen: grant.fen };
}

async function sweep(closed?: number): Promise<void> {
  const { archive, referee } = await ready;
  await inTurn(() => referee.sweep(closed));
  await archive.catchUp(inTurn);
}

listen(
  (message, { tab }) =>
    message.to === 'background' && tab?.id !== undefined && answer(message, tab.id),
);
chrome.tabs.onRemoved.addListener((tab) => void sweep(tab));
// Having a listener is what starts this worker with the browser, whose old tabs are then gone.
chrome.runtime.onStartup.addListener(() => undefined);
void sweep();
