/** Lines of UCI in the order that they must run, and those that act on a search at once. */

import { ABANDONED, PONDER_HIT, STOP } from '../../shared/src/module';
import { type Thread, ThreadLost } from '../../shared/src/thread';

const COMMANDS = new Set(
  'uci debug isready setoption register ucinewgame position go stop ponderhit quit bench eval d help'.split(
    ' ',
  ),
);
const MAX_LINE_LENGTH = 1 << 20;

/** The protocol skips unknown words. */
function commandOf(line: string): string | undefined {
  return line.split(/\s+/).find((word) => COMMANDS.has(word));
}

export class Conversation {
  private waiting: { command: string | undefined; line: string }[] = [];
  private isRunning = false;
  private isSearching = false;
  private isClosed = false;
  /** What a new thread must be told in order to stand where the old one did. */
  private settings: string[] = [];
  private position = 'position startpos';
  private bestMove = '0000';

  constructor(
    private readonly thread: Thread,
    private readonly send: (line: string) => void,
    private readonly exit: () => void,
  ) {}

  receive(line: string): void {
    if (line.length > MAX_LINE_LENGTH) {
      return this.send(
        `info string error: a line of over ${MAX_LINE_LENGTH} characters was ignored`,
      );
    }
    this.waiting.push({ command: commandOf(line), line });
    this.proceed();
  }

  /** The input has ended. */
  close(): void {
    this.isClosed = true;
    this.proceed();
  }

  private proceed(): void {
    if (this.isSearching) this.signal();
    if (!this.isRunning) void this.runAll();
  }

  private signal(): void {
    let bits = 0;
    this.waiting = this.waiting.filter(({ command }) => {
      if (command === 'stop' || command === 'quit') bits |= STOP;
      if (command === 'ponderhit' && !(bits & ABANDONED)) bits |= PONDER_HIT;
      if (command === 'go') bits |= ABANDONED;
      // After a stop it asks whether the commands before it are done, so it keeps its turn.
      const isAnswered = command === 'isready' && !(bits & STOP);
      if (isAnswered) this.send('readyok');
      return !isAnswered;
    });
    this.thread.signal(bits | (this.isClosed ? ABANDONED : 0));
    if (bits & STOP || (bits & PONDER_HIT && !this.thread.canHear)) this.thread.insist();
  }

  private async runAll(): Promise<void> {
    this.isRunning = true;
    for (let next; (next = this.waiting.shift());) {
      if (next.command === 'quit') return this.exit();
      await this.run(next.line, next.command);
    }
    this.isRunning = false;
    if (this.isClosed) this.exit();
  }

  private async run(line: string, command: string | undefined): Promise<void> {
    let isRefused = false;
    const text = (answer: string): void => {
      isRefused ||= answer.startsWith('info string error');
      this.bestMove = / multipv 1 .* pv (\S+)/.exec(answer)?.[1] ?? this.bestMove;
      if (answer.startsWith('bestmove')) this.isSearching = false;
      this.send(answer);
    };
    const searching = (): void => {
      [this.isSearching, this.bestMove] = [true, '0000'];
      this.signal();
    };
    try {
      await this.thread.run('uci', line, { text, searching });
      if (command === 'setoption' && !isRefused)
        this.settings = [...this.settings.filter((old) => old !== line), line];
      if (command === 'position' && !isRefused) this.position = line;
    } catch (cause) {
      if (!(cause instanceof ThreadLost)) throw cause;
      if (this.thread.canHear)
        this.send(`info string error: ${cause.message}; the engine starts again`);
      if (this.isSearching) text(`bestmove ${this.bestMove}`);
      await this.restore();
    }
  }

  private async restore(): Promise<void> {
    for (const line of [...this.settings, this.position]) {
      await this.thread.run('uci', line, { text: () => undefined });
    }
  }
}
