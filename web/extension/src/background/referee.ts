/** Keeps each tab's game, and decides whether it gets help. */

import type { Rules } from '../../../shared/src/engine';
import type { Game } from '../../../shared/src/protocol';
import { turnOf } from '../../../shared/src/tree';
import { keepTabs, noteSight, prohibition } from '../core/fairplay';
import { begin, continues, observe, study } from '../core/recorder';
import { objection, placementOf, type Sight } from '../core/sight';
import { fenAt, gameOf, type Track } from '../core/track';
import type { Permit, ToBackground } from '../messages';
import { fairPlay, lastVerdictOf, Slot, statusOf } from '../storage';
import { type Archive, type Filed, recordUnder } from './archive';
import { cancelAll } from './host';

export interface Grant extends Permit {
  priority: 'live' | 'training';
}

export interface Ruling {
  grant: Grant | null;
  /** A game against the computer in which it is the computer's turn. */
  waiting?: Game;
}

export const grantOf = (tab: number): Slot<Grant | null> =>
  new Slot('session', `grant ${tab}`, null);
const studyOf = (tab: number): Slot<{ visit: string; track: Track | null } | null> =>
  new Slot('session', `study ${tab}`, null);

export class Referee {
  constructor(
    private readonly rules: Rules,
    private readonly archive: Archive,
  ) {}

  /** Calls must not overlap. */
  async look(tab: number, { sight, title, visit }: ToBackground['look']['sends']): Promise<Ruling> {
    await grantOf(tab).clear();
    // A record that cannot be kept must not keep a lock from being set.
    const record = await this.record(tab, sight, visit).catch(
      (cause: unknown) => void console.error(cause),
    );
    const [old, now] = [await fairPlay.get(), Date.now()];
    const latest = record?.line
      ? placementOf(fenAt(record.line, record.line.steps.length))
      : undefined;
    const state = noteSight(old, { tab, title, sight, latest, now });
    if (essence(state) !== essence(old)) await fairPlay.set(state);
    if (state.locks.length > old.locks.length) await cancelAll();

    const track = sight.route === 'analysis' ? await this.study(tab, sight, visit) : record?.track;
    const refuse = async (reason: string, waiting?: Game): Promise<Ruling> => {
      await statusOf(tab).set(reason);
      return { grant: null, waiting };
    };
    const reason = objection(sight);
    if (reason) return refuse(reason);
    if (!track || track.at === null)
      return refuse('The position is not known, since the moves that led to it were not seen.');
    const [fen, game] = [fenAt(track, track.at), gameOf(track, track.at)];
    const isPlaying = sight.route === 'game' && sight.result === null;
    const forbidden = prohibition(state, fen, now);
    if (forbidden) return refuse(forbidden);
    if (this.rules('position', { game }).legal.length === 0)
      return refuse('There is no move to make.');
    if (isPlaying && turnOf(fen) !== record?.side)
      return refuse("It is the computer's move.", game);

    const grant = { game, fen, priority: isPlaying ? 'live' : 'training' } as const;
    const where = isPlaying
      ? 'against the computer'
      : sight.route === 'game'
        ? 'with a finished game'
        : 'on an analysis board';
    await Promise.all([grantOf(tab).set(grant), statusOf(tab).set(`Helping ${where}.`)]);
    return { grant };
  }

  /** Ends all that belonged to tabs that have closed. */
  async sweep(closed?: number): Promise<void> {
    const tabs = new Set(
      (await chrome.tabs.query({})).map(({ id }) => id).filter((id) => id !== closed),
    );
    const old = await fairPlay.get();
    const state = keepTabs(old, (tab) => tabs.has(tab));
    if (essence(state) !== essence(old)) await fairPlay.set(state);
    if (closed !== undefined)
      await Promise.all(
        [grantOf, studyOf, statusOf, lastVerdictOf].map((slot) => slot(closed).clear()),
      );
    await this.archive.sweep((tab) => tabs.has(tab));
  }

  private async study(tab: number, sight: Sight, visit: string): Promise<Track | null> {
    const known = await studyOf(tab).get();
    const track = study(this.rules, known?.visit === visit ? known.track : null, sight);
    await studyOf(tab).set({ visit, track });
    return track;
  }

  private async record(tab: number, sight: Sight, visit: string): Promise<Filed | undefined> {
    const { route, gameId, site, isChess, hasStarted, result } = sight;
    if (route !== 'game' || gameId === null || !isChess || (!hasStarted && result === null))
      return undefined;
    const slot = recordUnder(gameId === 'local' ? `${site} tab ${tab}` : `${site} ${gameId}`);
    const old = await slot.get();
    const isSame = old !== null && continues(this.rules, old, sight);
    if (old && !isSame)
      await Promise.all([this.archive.file(old, true), lastVerdictOf(tab).clear()]);
    const before = isSame ? old : begin(sight, Date.now());
    const record = await this.archive.file(
      { ...observe(this.rules, before, sight, visit), tab, lastSeen: Date.now() },
      false,
    );
    await slot.set(record);
    return record;
  }
}

/** What other tabs need to hear of. Each change makes them look again, so it must come to rest. */
function essence({ locks, guards }: Awaited<ReturnType<typeof fairPlay.get>>): string {
  const day = (time = 0): number => Math.floor(time / 86_400_000);
  const texts = [
    ...locks.map(({ tab, game, title }) => `${tab} ${game} ${title}`),
    ...guards.map(
      ({ tab, game, placements, expires }) => `${tab} ${game} ${placements} ${day(expires)}`,
    ),
  ];
  return texts.sort().join('\n');
}
