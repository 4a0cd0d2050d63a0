/** Games' records, and their way into the library. Each step is stored, so a stop loses nothing. */

import type { Rules } from '../../../shared/src/engine';
import { Library } from '../../../shared/src/library';
import { synchronise } from '../../../shared/src/sync';
import { lockNotice } from '../core/fairplay';
import { type GameRecord, isWorthKeeping, treeOf } from '../core/recorder';
import { fairPlay, Slot } from '../storage';
import { run } from './host';

export interface Filed extends GameRecord {
  /** The tab that last showed it. */
  tab: number;
  lastSeen: number;
  /** Its id in the library. */
  filedAs?: string;
}

const PREFIX = 'record ';
const KEPT_MILLISECONDS = 60 * 24 * 3600 * 1000;
const unreviewed = new Slot<string[]>('local', 'unreviewed', []);

export const recordUnder = (key: string): Slot<Filed | null> =>
  new Slot('local', PREFIX + key, null);

export class Archive {
  private library?: Promise<Library>;
  private isCatchingUp = false;

  constructor(private readonly rules: Rules) {}

  /** Puts a game in the library if it is ready for it, in place of a shorter telling of it. */
  async file(record: Filed, isAbandoned: boolean): Promise<Filed> {
    if (!record.line || !isWorthKeeping(record, isAbandoned)) return record;
    const game = this.rules('summarise', {
      text: this.rules('write', { tree: treeOf(record, record.line) }),
    });
    const [{ id }, library] = [game.summary, await this.open()];
    if (id === record.filedAs) return record;
    await unreviewed.set([...(await unreviewed.get()), id]);
    await library.add([game]);
    if (record.filedAs) await library.delete(record.filedAs);
    return { ...record, filedAs: id };
  }

  /** Files the games against the computer whose tabs have closed, and forgets old records. */
  async sweep(isOpen: (tab: number) => boolean): Promise<void> {
    for (const [key, value] of Object.entries(await chrome.storage.local.get(null))) {
      const record = value as Filed;
      if (!key.startsWith(PREFIX) || isOpen(record.tab)) continue;
      const filed = await this.file(record, true);
      if (
        record.id === 'local' ||
        record.isWatched ||
        Date.now() > record.lastSeen + KEPT_MILLISECONDS
      ) {
        await chrome.storage.local.remove(key);
      } else if (filed !== record) {
        await chrome.storage.local.set({ [key]: filed });
      }
    }
  }

  /** Reviews what has none yet, and syncs if that is on. What fails is tried again the next time. */
  async catchUp(inTurn: (work: () => Promise<void>) => Promise<void>, tab?: number): Promise<void> {
    if (this.isCatchingUp) return;
    this.isCatchingUp = true;
    try {
      for (let id; (id = (await unreviewed.get())[0]) && !lockNotice(await fairPlay.get());) {
        const [library, done] = [await this.open(), id];
        const pgn = await library.pgn(id);
        const review =
          pgn &&
          (await run(
            { owner: 'archive', priority: 'enrichment', op: 'review', request: { pgn } },
            tab,
          ));
        await inTurn(async () => {
          const isStillThere = (await library.pgn(done)) !== undefined;
          if (review && isStillThere)
            await library.save(this.rules('summarise', { text: pgn }), review, true);
          await unreviewed.set((await unreviewed.get()).filter((other) => other !== done));
        });
        void synchronise(library, async (text) => this.rules('summarise', { text })).catch(
          console.warn,
        );
      }
    } catch (cause) {
      console.warn(cause);
    } finally {
      this.isCatchingUp = false;
    }
  }

  private open(): Promise<Library> {
    return (this.library ??= Library.open());
  }
}
