/** The web page inside the extension, under the same rules of fair play as every tab. */

import { signal } from '@preact/signals';
import { start } from '../../../page/src/start';
import { type FairPlay, lockNotice, prohibition } from '../core/fairplay';
import { moduleBytes } from '../module';
import { fairPlay } from '../storage';

const state = signal<FairPlay>({ locks: [], guards: [] });

// The page starts only once the state is known.
void fairPlay
  .watch((value) => (state.value = value))
  .then(() =>
    start(moduleBytes, 'worker.js', {
      lock: () => lockNotice(state.value),
      prohibition: (fen) => prohibition(state.value, fen, Date.now()),
      mayContact: ({ protocol, hostname }) =>
        chrome.permissions.request({ origins: [`${protocol}//${hostname}/*`] }),
    }),
  );
