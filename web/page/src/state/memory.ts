/** What survives a reload, in localStorage. */

import type { Voice } from './services';

const VERSION = 1;

export class Memory<T> {
  private readonly key: string;
  private hasWarned = false;

  constructor(
    name: string,
    private readonly voice: Voice,
  ) {
    this.key = `gerenuk.${name}`;
  }

  /** Passes the stored value to `use`, which may throw if the value is no good. */
  recall(use: (value: T) => void): void {
    try {
      const { version, value } = JSON.parse(localStorage.getItem(this.key) ?? '{}');
      if (version === VERSION) use(value as T);
    } catch {
      // Starting afresh is the remedy, and the first attempt to store says if storage is at fault.
    }
  }

  store(value: T): void {
    try {
      localStorage.setItem(this.key, JSON.stringify({ version: VERSION, value }));
    } catch {
      if (!this.hasWarned) {
        this.voice.warn(
          "The browser's storage is full or unavailable, so a reload will lose this board.",
        );
      }
      this.hasWarned = true;
    }
  }
}
