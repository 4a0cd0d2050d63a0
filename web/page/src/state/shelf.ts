/** The library as the page shows it. Without storage, the rest of the page still works. */

import { signal } from '@preact/signals';
import { messageOf } from '../../../shared/src/engine';
import { type Entry, Library } from '../../../shared/src/library';
import type { CataloguedGame, Review } from '../../../shared/src/protocol';
import type { Services, Voice } from './services';

export interface Tally {
  added: number;
  duplicates: number;
  broken: number;
  /** The first few. */
  errors: string[];
}

const MOST_ERRORS = 5;

export function emptyTally(): Tally {
  return { added: 0, duplicates: 0, broken: 0, errors: [] };
}

function storageFault(cause: unknown): Error {
  const isFull = cause instanceof DOMException && cause.name === 'QuotaExceededError';
  return new Error(
    isFull
      ? "The browser's storage is full, so no more games can be kept. Export or delete some"
      : `The browser's storage is unavailable, so games cannot be kept. ${messageOf(cause)}`,
  );
}

export class Shelf {
  /** `null` until they are read. */
  readonly entries = signal<Entry[] | null>(null);
  /** Counts this page's own changes. */
  readonly edits = signal(0);
  readonly fault = signal('');
  private library?: Promise<Library>;

  constructor(
    private readonly services: Services,
    private readonly voice: Voice,
  ) {}

  async refresh(): Promise<void> {
    try {
      this.entries.value = await this.use((library) => library.entries());
    } catch (cause) {
      [this.entries.value, this.fault.value] = [[], messageOf(cause)];
    }
  }

  /** Says whether the game was saved. Reviewing a game leaves its stored text as it is. */
  async save(pgn: string, review?: Review): Promise<boolean> {
    try {
      const game = await this.summarise(pgn);
      const entry = await this.use((library) => library.save(game, review, review !== undefined));
      this.entries.value &&= [...this.entries.value.filter(({ id }) => id !== entry.id), entry];
      this.edits.value++;
      return true;
    } catch (cause) {
      this.voice.warn(messageOf(cause));
      return false;
    }
  }

  async reviewOf(pgn: string): Promise<Review | undefined> {
    const find = async (library: Library): Promise<Review | undefined> =>
      library.review((await this.summarise(pgn)).summary.id);
    return this.use(find).catch(() => undefined);
  }

  /** Counts into `tally` as it goes. What was added before a fault or a stop stays. */
  async import(
    text: string,
    tally: Tally,
    signal: AbortSignal,
    changed: () => void,
  ): Promise<void> {
    const failed = new AbortController();
    let writing = Promise.resolve();
    const write = async (games: CataloguedGame[], errors: string[]): Promise<void> => {
      if (signal.aborted || failed.signal.aborted) return;
      const added = await this.use((library) => library.add(games));
      tally.added += added.length;
      tally.duplicates += games.length - added.length;
      tally.broken += errors.length;
      tally.errors = [...tally.errors, ...errors].slice(0, MOST_ERRORS);
      changed();
    };
    signal.addEventListener('abort', () => failed.abort(signal.reason));
    try {
      await this.services.clerk.ask(
        'catalogue',
        { text },
        {
          signal: failed.signal,
          progress: ({ games, errors }) => {
            writing = writing
              .then(() => write(games, errors))
              .catch((cause: unknown) => failed.abort(cause));
          },
        },
      );
    } finally {
      await writing;
      this.edits.value++;
    }
    failed.signal.throwIfAborted();
  }

  pgn(id: string): Promise<string | undefined> {
    return this.use((library) => library.pgn(id)).catch(() => undefined);
  }

  allPgn(): Promise<string[]> {
    return this.use((library) => library.allPgn());
  }

  async delete(id: string): Promise<void> {
    await this.use((library) => library.delete(id));
    this.edits.value++;
    this.entries.value &&= this.entries.value.filter((entry) => entry.id !== id);
  }

  summarise(text: string): Promise<CataloguedGame> {
    return this.services.clerk.ask('summarise', { text });
  }

  open(): Promise<Library> {
    return this.use(async (library) => library);
  }

  private async use<T>(work: (library: Library) => Promise<T>): Promise<T> {
    try {
      return await work(await (this.library ??= Library.open()));
    } catch (cause) {
      throw storageFault(cause);
    }
  }
}
