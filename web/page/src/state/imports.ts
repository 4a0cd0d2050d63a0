/** Bringing many games into the library. It goes on while other views show. */

import { signal } from '@preact/signals';
import { readText } from '../import/files';
import { gamesOf, type Site } from '../import/sites';
import { emptyTally, type Shelf, type Tally } from './shelf';

export class Imports {
  readonly tally = signal<Tally | null>(null);
  readonly running = signal<AbortController | null>(null);

  constructor(private readonly shelf: Shelf) {}

  fromFile(file: File): Promise<void> {
    return this.run(async function* () {
      yield readText(file);
    });
  }

  fromSite(site: Site, name: string): Promise<void> {
    return this.run((signal) => gamesOf(site, name, signal));
  }

  private async run(source: (signal: AbortSignal) => AsyncIterable<string>): Promise<void> {
    if (this.running.value) throw new Error('another import is still running');
    const [{ signal }, tally] = [(this.running.value = new AbortController()), emptyTally()];
    const show = (): void => void (this.tally.value = { ...tally });
    this.tally.value = null;
    try {
      for await (const text of source(signal)) await this.shelf.import(text, tally, signal, show);
      show();
    } catch (cause) {
      if (!signal.aborted) throw cause;
    } finally {
      await this.shelf.refresh();
      this.running.value = null;
    }
  }
}
