import type { Asker, Rules } from '../../../shared/src/engine';

/** The ways to the module. Each engine has a thread, which starts when it is first asked. */
export interface Services {
  rules: Rules;
  /** Searches the board that is showing. */
  live: Asker;
  /** Judges moves and reviews games. */
  coach: Asker;
  /** Reads PGN. */
  clerk: Asker;
}

export interface Voice {
  /** Says something to a screen reader. */
  announce(text: string): void;
  /** Shows a fault that belongs to no field. */
  warn(text: string): void;
}
