/** From what a page shows to what is painted on it. It knows neither the DOM nor `chrome`. */

import { Desk } from '../../../shared/src/desk';
import type { Asker } from '../../../shared/src/engine';
import type { Explanation, Game } from '../../../shared/src/protocol';
import type { Sight } from '../core/sight';
import type { Permit } from '../messages';

export interface Surroundings {
  look(sight: Sight): Promise<Permit | null>;
  suggest(game: Game): Promise<Explanation | null>;
  paint(suggestion: Explanation | null): void;
}

/** A board and its controls change on different frames, so a sight must last this long to count. */
const SETTLE_MILLISECONDS = 35;
/** A service worker that is stopped while it works gives no answer. */
const RETRY_MILLISECONDS = 500;

export class Watcher {
  private sight?: Sight;
  private seen = '';
  private permitted = '';
  private looks = 0;
  private timer?: ReturnType<typeof setTimeout>;
  private readonly desk = new Desk(
    () => {
      this.permitted = '';
      this.surroundings.paint(null);
    },
    () => this.retry(),
  );

  constructor(private readonly surroundings: Surroundings) {}

  /** Call it as often as the page may have changed. */
  see(sight: Sight): void {
    const seen = JSON.stringify(sight);
    if (seen === this.seen) return;
    [this.sight, this.seen] = [sight, seen];
    this.desk.setBoard(sight.placement ?? '');
    this.lookAfter(SETTLE_MILLISECONDS);
  }

  settingsChanged(): void {
    this.desk.reconfigure();
    this.lookAfter(SETTLE_MILLISECONDS);
  }

  /** Something changed in another tab. What is painted stays only if it is still permitted. */
  fairPlayChanged(): void {
    if (this.timer === undefined) this.lookAfter(0);
  }

  private retry(): void {
    this.desk.reconfigure();
    this.lookAfter(RETRY_MILLISECONDS);
  }

  private lookAfter(milliseconds: number): void {
    const look = ++this.looks;
    clearTimeout(this.timer);
    this.timer = setTimeout(() => {
      this.timer = undefined;
      if (!this.sight) return;
      this.surroundings.look(this.sight).then(
        (permit) => look === this.looks && this.act(permit),
        () => look === this.looks && this.retry(),
      );
    }, milliseconds);
  }

  private act(permit: Permit | null): void {
    if (JSON.stringify(permit) === this.permitted) return;
    this.desk.setBoard(permit?.fen ?? '');
    this.permitted = JSON.stringify(permit);
    if (!permit) return;
    const engine = {
      ask: async () => ({ explanation: await this.surroundings.suggest(permit.game) }),
    } as Asker;
    this.desk.run(
      'suggestion',
      engine,
      'search',
      { game: permit.game },
      {
        result: ({ explanation }) =>
          explanation ? this.surroundings.paint(explanation) : this.retry(),
      },
    );
  }
}
