/** What the extension's parts say to each other. */

import type { Explanation, Game } from '../../shared/src/protocol';
import type { Job } from './core/scheduler';
import type { Sight } from './core/sight';

/** The position that a tab may have help with. */
export interface Permit {
  game: Game;
  fen: string;
}

export interface ToBackground {
  look: { sends: { sight: Sight; title: string; visit: string }; gets: Permit | null };
  /** It is answered only for the position of the tab's latest permit. */
  suggest: { sends: { game: Game }; gets: Explanation | null };
}

export type BackgroundMessage = {
  [T in keyof ToBackground]: { to: 'background'; type: T } & ToBackground[T]['sends'];
}[keyof ToBackground];

/** `host` is the name of one engine host. With no job, it cancels all that it has. */
export interface HostMessage {
  to: 'host';
  host: string;
  job?: Job;
}

export type HostReply = { result: unknown } | { error: string };

/** Asks a tab to hold the engine host in a frame. */
export interface FrameMessage {
  to: 'tab';
  host: string;
}

export type Message = BackgroundMessage | HostMessage | FrameMessage;

export function askBackground<T extends keyof ToBackground>(
  type: T,
  fields: ToBackground[T]['sends'],
): Promise<ToBackground[T]['gets']> {
  return chrome.runtime.sendMessage({ to: 'background', type, ...fields });
}

/** Answers the messages for which `answer` returns a promise. */
export function listen(
  answer: (message: Message, sender: chrome.runtime.MessageSender) => Promise<unknown> | false,
): void {
  chrome.runtime.onMessage.addListener((message: Message, sender, respond) => {
    const reply = answer(message, sender);
    if (reply) {
      reply.then(respond, (cause: unknown) => {
        console.error(cause);
        respond(null);
      });
    }
    return reply !== false;
  });
}
