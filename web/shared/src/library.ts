/** The player's games and their reviews, in IndexedDB. */

import { type DBSchema, type IDBPDatabase, type IDBPTransaction, openDB } from 'idb';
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

/** The sync server that this library is signed in to. */
export interface Account {
  server: string;
  name: string;
  token: string;
  session: number;
  isOn: boolean;
  /** The last of the server's changes that the library has. */
  revision: number;
}

/** A change that the server has yet to acknowledge. */
export interface Unsent {
  id: string;
  isDeletion: boolean;
  /** Tells it from a later change to the same game. */
  stamp: number;
}

/** The entries are apart from the texts, so that listing ten thousand games reads little. */
interface Schema extends DBSchema {
  entries: { key: string; value: Entry };
  games: { key: string; value: string };
  reviews: { key: string; value: Review };
  outbox: { key: string; value: Unsent };
  settings: { key: 'account'; value: Account };
}

const STORES = ['entries', 'games', 'reviews', 'outbox', 'settings'] as const;
type Writer = IDBPTransaction<Schema, typeof STORES, 'readwrite'>;
/** Reading more at once would hold up the page. */
const PAGE = 1000;

export function lessonsOf(review: Review): Lesson[] {
  return review.moves.flatMap((move) => {
    if (!move.label || !move.lesson) return [];
    const { fen, san, lesson: motif } = move;
    return [{ side: turnOf(fen), motif, isMissed: move.stance === 'misses', fen, san }];
  });
}

async function put(
  writer: Writer,
  { summary, pgn }: CataloguedGame,
  review?: Review,
): Promise<Entry> {
  const old = await writer.objectStore('entries').get(summary.id);
  const reviewed = review && { accuracy: review.accuracy, lessons: lessonsOf(review) };
  const entry = { added: Date.now(), ...old, ...summary, ...reviewed };
  await Promise.all([
    writer.objectStore('entries').put(entry),
    writer.objectStore('games').put(pgn, summary.id),
    review && writer.objectStore('reviews').put(review, summary.id),
  ]);
  return entry;
}

async function erase(writer: Writer, id: string): Promise<void> {
  await Promise.all(
    (['entries', 'games', 'reviews'] as const).map((name) => writer.objectStore(name).delete(id)),
  );
}

/** An unfinished game is never queued, so no live position can leave the device. */
async function queue(
  writer: Writer,
  games: (Summary | undefined)[],
  isDeletion = false,
): Promise<void> {
  if (!(await writer.objectStore('settings').getKey('account'))) return;
  const finished = games.flatMap((game) => (game && game.result !== '*' ? [game.id] : []));
  await Promise.all(
    finished.map((id) =>
      writer.objectStore('outbox').put({ id, isDeletion, stamp: Math.random() }),
    ),
  );
}

export class Library {
  private constructor(private readonly database: IDBPDatabase<Schema>) {}

  static async open(): Promise<Library> {
    const database = await openDB<Schema>('gerenuk', SCHEMA_VERSION, {
      upgrade(fresh) {
        for (const name of STORES) {
          fresh.createObjectStore(
            name,
            name === 'entries' || name === 'outbox' ? { keyPath: 'id' } : {},
          );
        }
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

  /** Adds the games that it does not have, and returns their entries. */
  add(games: CataloguedGame[]): Promise<Entry[]> {
    return this.write(async (writer) => {
      const known = new Set(
        await Promise.all(
          games.map(({ summary }) => writer.objectStore('entries').getKey(summary.id)),
        ),
      );
      const fresh = games.filter(({ summary }) => !known.has(summary.id) && known.add(summary.id));
      const entries = await Promise.all(fresh.map((game) => put(writer, game)));
      await queue(writer, entries);
      return entries;
    });
  }

  /** Adds a game or replaces its text. With `keepsText`, a text that is there already stays. */
  save(game: CataloguedGame, review?: Review, keepsText = false): Promise<Entry> {
    return this.write(async (writer) => {
      const { id } = game.summary;
      const [summary, pgn] = await Promise.all([
        writer.objectStore('entries').get(id),
        writer.objectStore('games').get(id),
      ]);
      const entry = await put(
        writer,
        keepsText && summary && pgn ? { summary, pgn } : game,
        review,
      );
      await queue(writer, [entry]);
      return entry;
    });
  }

  delete(id: string): Promise<void> {
    return this.write(async (writer) => {
      await queue(writer, [await writer.objectStore('entries').get(id)], true);
      await erase(writer, id);
    });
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

  account(): Promise<Account | undefined> {
    return this.database.get('settings', 'account');
  }

  /** Signs in, with every game waiting to be sent, or out. The games stay either way. */
  link(account: Account | null): Promise<void> {
    return this.write(async (writer) => {
      const settings = writer.objectStore('settings');
      await Promise.all([
        writer.objectStore('outbox').clear(),
        account ? settings.put(account, 'account') : settings.clear(),
      ]);
      await queue(writer, await writer.objectStore('entries').getAll());
    });
  }

  changeAccount(change: Partial<Account>): Promise<void> {
    return this.write(async (writer) => {
      const account = await writer.objectStore('settings').get('account');
      if (account) await writer.objectStore('settings').put({ ...account, ...change }, 'account');
    });
  }

  /** Deletions first, since they make room. */
  async outbox(): Promise<Unsent[]> {
    return (await this.database.getAll('outbox')).sort(
      (one, other) => Number(other.isDeletion) - Number(one.isDeletion),
    );
  }

  acknowledge(id: string, stamp: number): Promise<void> {
    return this.write(async (writer) => {
      const outbox = writer.objectStore('outbox');
      if ((await outbox.get(id))?.stamp === stamp) await outbox.delete(id);
    });
  }

  /** Takes a game or a deletion from the server. A change of its own that is still unsent wins. */
  receive(id: string, game: CataloguedGame | null, review?: Review): Promise<void> {
    return this.write(async (writer) => {
      if (await writer.objectStore('outbox').getKey(id)) return;
      await (game
        ? put(writer, { ...game, summary: { ...game.summary, id } }, review)
        : erase(writer, id));
    });
  }

  /** All of it happens, or none. */
  private async write<T>(work: (writer: Writer) => Promise<T>): Promise<T> {
    const writer = this.database.transaction(STORES, 'readwrite');
    const [done, result] = await Promise.allSettled([
      writer.done,
      work(writer).catch((cause: unknown) => {
        // A request that fails has aborted it already, but an exception has not.
        if (!writer.error) writer.abort();
        throw cause;
      }),
    ]);
    if (result.status === 'rejected') throw writer.error ?? result.reason;
    if (done.status === 'rejected') throw writer.error ?? done.reason;
    return result.value;
  }
}
