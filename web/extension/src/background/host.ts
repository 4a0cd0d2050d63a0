/** Reaching the engine. A service worker cannot start a Worker, so it lives in a document. */

import type { Op, ResultOf } from '../../../shared/src/protocol';
import type { Job } from '../core/scheduler';
import type { FrameMessage, HostMessage, HostReply } from '../messages';
import { Slot } from '../storage';

const OFFSCREEN = 'offscreen';
const current = new Slot('session', 'host', OFFSCREEN);
/** Creating a second offscreen document throws, so those who need one wait for the same. */
let opening: Promise<string> | undefined;

/** `undefined` if there is no such host, or it went away before it answered. */
function send(host: string, job?: Job): Promise<HostReply | undefined> {
  return chrome.runtime
    .sendMessage<HostMessage, HostReply | undefined>({ to: 'host', host, job })
    .catch(() => undefined);
}

async function openOffscreen(): Promise<string> {
  await chrome.offscreen.closeDocument().catch(() => undefined);
  await chrome.offscreen.createDocument({
    url: `host.html?${OFFSCREEN}`,
    reasons: ['WORKERS'],
    justification: 'Runs the chess engine in a Worker.',
  });
  return OFFSCREEN;
}

async function openFrame(tab: number | undefined): Promise<string> {
  const host = crypto.randomUUID();
  if (tab === undefined) throw new Error('there is no tab to hold the engine');
  await chrome.tabs.sendMessage<FrameMessage>(tab, { to: 'tab', host });
  return host;
}

/** The host that has failed is replaced only once, however many jobs it failed. */
async function replace(failed: string, open: () => Promise<string>): Promise<string> {
  const attempt = async (): Promise<string> => {
    const host = await open().catch(() => failed);
    await current.set(host);
    return host;
  };
  return (opening ??= attempt().finally(() => (opening = undefined)));
}

/** `tab` may be asked to hold the engine in a frame, if an offscreen document does not work. */
export async function run<O extends Op>(job: Job<O>, tab?: number): Promise<ResultOf<O>> {
  let host = await (opening ?? current.get());
  let reply = await send(host, job);
  for (const open of [openOffscreen, () => openFrame(tab)]) {
    if (reply) break;
    host = await replace(host, open);
    reply = await send(host, job);
  }
  if (reply && 'result' in reply) return reply.result as ResultOf<O>;
  throw new Error(reply?.error ?? 'the engine cannot be started');
}

export async function cancelAll(): Promise<void> {
  await send(await current.get());
}
