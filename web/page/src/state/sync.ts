/** The sync account as the page shows it. */

import { signal } from '@preact/signals';
import { messageOf } from '../../../shared/src/engine';
import type { Account } from '../../../shared/src/library';
import { call, serverAt, signIn, synchronise } from '../../../shared/src/sync';
import { plural } from '../../../shared/src/words';
import type { Services } from './services';
import type { Shelf } from './shelf';

const INTERVAL_MILLISECONDS = 60_000;

export class Sync {
  readonly account = signal<Account | undefined>(undefined);
  readonly status = signal('');
  private runs = Promise.resolve();
  private isWaiting = false;

  constructor(
    private readonly services: Services,
    private readonly shelf: Shelf,
  ) {
    shelf.edits.subscribe(() => this.run());
    addEventListener('online', () => this.run());
    setInterval(() => this.run(), INTERVAL_MILLISECONDS);
  }

  /** It sends nothing unless sync is on. Without storage there is no account, and the library says why. */
  run(): void {
    if (this.isWaiting) return;
    this.isWaiting = true;
    this.runs = this.runs.then(() => this.runOnce()).catch(() => undefined);
  }

  async signIn(address: string, name: string, password: string, isNew: boolean): Promise<void> {
    const server = serverAt(address);
    if (!(await this.services.overseer.mayContact(server)))
      throw new Error('the extension was not allowed to reach it');
    await signIn(await this.shelf.open(), server, name.trim(), password, isNew);
    this.run();
  }

  async turn(isOn: boolean): Promise<void> {
    this.account.value &&= { ...this.account.value, isOn };
    await (await this.shelf.open()).changeAccount({ isOn });
    this.run();
  }

  /** It signs out here even if the server cannot be told. */
  async signOut(account: Account): Promise<void> {
    await this.unlink();
    await call(account, `DELETE /sessions/${account.session}`).catch(() => undefined);
  }

  async signOutElsewhere(account: Account): Promise<void> {
    const sessions = (await (await call(account, 'GET /sessions')).json()) as { id: number }[];
    const others = sessions.filter(({ id }) => id !== account.session);
    for (const { id } of others) await call(account, `DELETE /sessions/${id}`);
    this.status.value = `${plural(others.length, 'other device')} signed out.`;
  }

  async deleteAccount(account: Account): Promise<void> {
    await call(account, 'DELETE /account');
    await this.unlink();
  }

  private async unlink(): Promise<void> {
    await (await this.shelf.open()).link(null);
    this.account.value = undefined;
  }

  private async runOnce(): Promise<void> {
    this.isWaiting = false;
    const library = await this.shelf.open();
    this.account.value = await library.account();
    this.status.value = this.account.value?.isOn ? 'Syncing…' : 'Sync is off, so nothing is sent.';
    if (!this.account.value?.isOn) return;
    try {
      if (await synchronise(library, (pgn) => this.shelf.summarise(pgn)))
        await this.shelf.refresh();
      this.status.value = 'Up to date.';
    } catch (cause) {
      this.status.value = `${messageOf(cause)} ${plural((await library.outbox()).length, 'change')} waiting.`;
    }
  }
}
