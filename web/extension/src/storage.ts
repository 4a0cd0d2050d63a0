/** The extension's settings and state. The service worker may be stopped at any time, so it keeps none. */

import type { FairPlay } from './core/fairplay';

export interface Settings {
  version: 1;
  rating: number;
  arrow: boolean;
  caption: boolean;
  /** The arrow comes only on request. */
  sentenceFirst: boolean;
}

/** A value under one key. What is in `session` goes when the browser closes. */
export class Slot<T> {
  constructor(
    private readonly area: 'local' | 'session',
    private readonly key: string,
    private readonly fallback: T,
  ) {}

  async get(): Promise<T> {
    return (
      ((await chrome.storage[this.area].get(this.key))[this.key] as T | undefined) ?? this.fallback
    );
  }

  set(value: T): Promise<void> {
    return chrome.storage[this.area].set({ [this.key]: value });
  }

  clear(): Promise<void> {
    return chrome.storage[this.area].remove(this.key);
  }

  /** Calls `use` with the value now, and after every change. */
  async watch(use: (value: T) => void): Promise<void> {
    chrome.storage[this.area].onChanged.addListener((changes) => {
      const change = changes[this.key];
      if (change) use((change.newValue as T | undefined) ?? this.fallback);
    });
    use(await this.get());
  }
}

export const settings = new Slot<Settings>('local', 'settings', {
  version: 1,
  rating: 3000,
  arrow: true,
  caption: true,
  sentenceFirst: false,
});
export const fairPlay = new Slot<FairPlay>('local', 'fairPlay.1', { locks: [], guards: [] });

/** What the popup says about a tab. */
export const statusOf = (tab: number): Slot<string> => new Slot('session', `status ${tab}`, '');
export const lastVerdictOf = (tab: number): Slot<string> =>
  new Slot('session', `verdict ${tab}`, '');
