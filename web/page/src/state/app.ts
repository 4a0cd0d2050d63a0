/** The whole page's state, and which view is showing. */

import { batch, computed, signal, untracked } from '@preact/signals';
import { messageOf } from '../../../shared/src/engine';
import { Drill, type Exercise } from './drill';
import { Imports } from './imports';
import { Match } from './match';
import type { Services, Voice } from './services';
import { Shelf } from './shelf';
import { Study } from './study';
import { Sync } from './sync';

export const VIEWS = ['play', 'analyse', 'review', 'library', 'how'] as const;
export type View = (typeof VIEWS)[number] | 'practise';

const LINK = '#pgn=';

export class App implements Voice {
  readonly view = signal<View>('play');
  readonly announcement = signal('');
  readonly warning = signal('');
  readonly lock = computed(() => this.services.overseer.lock());
  readonly sync: Sync;
  readonly match: Match;
  readonly shelf: Shelf;
  readonly imports: Imports;
  readonly study: Study;
  readonly drill: Drill;
  /** Where a drill returns to. */
  origin: View = 'review';

  constructor(readonly services: Services) {
    this.shelf = new Shelf(services, this);
    this.sync = new Sync(services, this.shelf);
    this.imports = new Imports(this.shelf);
    this.match = new Match(services, this, (pgn) => void this.shelf.save(pgn));
    this.study = new Study(services, this, this.shelf);
    this.drill = new Drill(services, this);
    addEventListener('hashchange', () => this.followAddress());
    this.followAddress();
    const follow = (state: { subscribe(react: () => void): void }, react: () => void): void =>
      state.subscribe(() => untracked(react));
    follow(this.lock, () => this.show(this.view.value));
    follow(this.match.prohibition, () => this.match.reconsider());
    follow(this.study.reviewProhibition, () => this.study.refresh());
    follow(this.study.prohibition, () => this.study.reconsider());
  }

  announce(text: string): void {
    this.announcement.value = text;
  }

  warn(text: string): void {
    this.warning.value = text;
  }

  show(view: View): void {
    batch(() => {
      this.view.value = view;
      const active = this.lock.value ? null : view;
      this.match.setActive(active === 'play');
      this.study.setMode(active === 'analyse' || active === 'review' ? active : null);
    });
    if (view !== 'practise' && location.hash !== `#${view}` && (view !== 'play' || location.hash)) {
      location.hash = view;
    }
  }

  /** Opens a game in another view. A fault is shown as a warning. */
  async open(pgn: string | undefined, view: View): Promise<void> {
    try {
      if (pgn === undefined) throw new Error('that game is no longer there');
      await this.study.load(pgn);
      this.show(view);
    } catch (cause) {
      this.warn(messageOf(cause));
    }
  }

  practise(exercises: Exercise[]): void {
    this.origin = this.view.value;
    this.drill.begin(exercises);
    this.show('practise');
  }

  link(): string {
    return location.href.split('#')[0] + LINK + encodeURIComponent(this.study.pgn());
  }

  private followAddress(): void {
    const { hash } = location;
    if (!hash.startsWith(LINK))
      return this.show(VIEWS.find((view) => hash === `#${view}`) ?? 'play');
    history.replaceState(null, '', '#analyse');
    this.show('analyse');
    const pgn = new URLSearchParams(hash.slice(1).replaceAll('+', '%2B')).get('pgn') ?? '';
    this.study
      .load(pgn)
      .catch((cause: unknown) => this.warn(`This link is damaged. ${messageOf(cause)}`));
  }
}
