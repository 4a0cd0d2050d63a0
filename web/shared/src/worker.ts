/** The script of an engine's Web Worker. */

import { serve, type ToThread } from './serve';

const receive = serve((message) => self.postMessage(message));
self.onmessage = (event: MessageEvent<ToThread>) => receive(event.data);
