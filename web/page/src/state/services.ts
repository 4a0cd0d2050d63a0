import type { Asker, Rules } from '../../../shared/src/engine';

/** What the extension adds. The first two read signals, so their changes can be followed. */
export interface Overseer {
  /** Why the whole page is locked, if it is. */
  lock(): string | null;
  /** Why this position gets no help, if it does not. */
  prohibition(fen: string): string | null;
  mayContact(server: URL): Promise<boolean>;
}

export const NO_OVERSEER: Overseer = {
  lock: () => null,
  prohibition: () => null,
  mayContact: async () => true,
};

/** The ways to the module. Each engine has a thread, which starts when it is first asked. */
export interface Services {
  overseer: Overseer;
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
