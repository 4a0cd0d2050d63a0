/** The engine host: the offscreen document, or a frame in its place. Its name is in its address. */

import { Engine, messageOf } from '../../../shared/src/engine';
import { Thread, webWorker } from '../../../shared/src/thread';
import { Scheduler } from '../core/scheduler';
import { type HostMessage, type HostReply, listen } from '../messages';
import { moduleBytes } from '../module';

const ready = moduleBytes().then(
  (bytes) => new Scheduler(new Engine(new Thread(webWorker('worker.js'), bytes))),
);

async function answer({ job }: HostMessage): Promise<HostReply> {
  const scheduler = await ready;
  try {
    return { result: job ? await scheduler.submit(job) : scheduler.cancel(() => true) };
  } catch (cause) {
    return { error: messageOf(cause) };
  }
}

listen(
  (message) => message.to === 'host' && `?${message.host}` === location.search && answer(message),
);
