/** The player's games and their reviews, in IndexedDB. */

import { type DBSchema, type IDBPDatabase, openDB } from 'idb';
import type { Accuracy, CataloguedGame, Review, Side, Summary } from './protocol';
import { turnOf } from './tree';

export const SCHEMA_VERSION = 1;

/** A mistake that came from a tactic. */
export interface Lesson {
  side: Side;
  motif: string;
  isMissed: boolean;
  fen: string;
  san: string;
}

export interface Entry extends Summary {
  /** Milliseconds since 1970. */
  added: number;
  /** Only once it is reviewed. */
  accuracy?: Accuracy;
  lessons?: Lesson[];
}

/** The entries are apart from the texts, so that listing ten thousand games reads little. */
interface Schema extends DBSchema {
  entries: { key: string; value: Entry };
  games: { key: string; value: string };
  reviews: { key: string; value: Review };
}

const STORES = ['entries', 'games', 'reviews'] as const;
/** Reading more at once would hold up the page. */
const PAGE = 1000;

export function lessonsOf(review: Review): Lesson[] {
  return review.moves.flatMap((move) => {
    if (!move.label || !move.lesson) return [];
    const { fen, san, lesson: motif } = move;
    return [{ side: turnOf(fen), motif, isMissed: move.stance === 'misses', fen, san }];
  });
}

export class Library {
  private constructor(private readonly database: IDBPDatabase<Schema>) {}

  static async open(): Promise<Library> {
    const database = await openDB<Schema>('gerenuk', SCHEMA_VERSION, {
      upgrade(fresh) {
        fresh.createObjectStore('entries', { keyPath: 'id' });
        fresh.createObjectStore('games');
        fresh.createObjectStore('reviews');
      },
      // A newer page in another tab wants to change the schema.
      blocking: () => database.close(),
    });
    return new Library(database);
  }

  async entries(): Promise<Entry[]> {
    const all: Entry[] = [];
    for (;;) {
      const last = all.at(-1);
      const page = await this.database.getAll(
        'entries',
        last && IDBKeyRange.lowerBound(last.id, true),
        PAGE,
      );
      all.push(...page);
      if (page.length < PAGE) return all;
    }
  }

  /** Adds the games that it does not have, all or none, and returns their entries. */
  async add(games: CataloguedGame[]): Promise<Entry[]> {
    const transaction = this.database.transaction(STORES, 'readwrite');
    const entries = transaction.objectStore('entries');
    const write = async (): Promise<Entry[]> => {
      const known = new Set(
        await Promise.all(games.map((game) => entries.getKey(game.summary.id))),
      );
      const fresh = games.filter(({ summary }) => !known.has(summary.id) && known.add(summary.id));
      return Promise.all(
        fresh.map(async ({ summary, pgn }) => {
          const entry = { ...summary, added: Date.now() };
          await Promise.all([
            entries.add(entry),
            transaction.objectStore('games').put(pgn, summary.id),
          ]);
          return entry;
        }),
      );
    };
    return (await Promise.all([write(), transaction.done]))[0];
  }

  /** Adds a game or replaces its text. With `keepsText`, a text that is there already stays. */
  async save({ summary, pgn }: CataloguedGame, review?: Review, keepsText = false): Promise<Entry> {
    const transaction = this.database.transaction(STORES, 'readwrite');
    const write = async (): Promise<Entry> => {
      const old = await transaction.objectStore('entries').get(summary.id);
      const reviewed = review && { accuracy: review.accuracy, lessons: lessonsOf(review) };
      const entry = { added: Date.now(), ...old, ...summary, ...reviewed };
      await transaction.objectStore('entries').put(entry);
      if (!old || !keepsText) await transaction.objectStore('games').put(pgn, summary.id);
      if (review) await transaction.objectStore('reviews').put(review, summary.id);
      return entry;
    };
    return (await Promise.all([write(), transaction.done]))[0];
  }

  pgn(id: string): Promise<string | undefined> {
    return this.database.get('games', id);
  }

  review(id: string): Promise<Review | undefined> {
    return this.database.get('reviews', id);
  }

  allPgn(): Promise<string[]> {
    return this.database.getAll('games');
  }

  async delete(id: string): Promise<void> {
    const transaction = this.database.transaction(STORES, 'readwrite');
    await Promise.all([
      ...STORES.map((name) => transaction.objectStore(name).delete(id)),
      transaction.done,
    ]);
  }
}
