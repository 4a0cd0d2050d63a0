/** The jobs of one board, and the rule that no stale result is painted. */

import type { Asker } from './engine';
import type { Op, ProgressOf, RequestOf, ResultOf } from './protocol';

/** The FEN alone is not enough: a stopped search answers later, and a new game begins as the last. */
export interface Stamp {
  fen: string;
  boardEpoch: number;
  configRevision: number;
  jobId: number;
}

export interface Painter<O extends Op> {
  progress?(progress: ProgressOf<O>): void;
  result?(result: ResultOf<O>): void;
}

export class Desk {
  private board = { fen: '', boardEpoch: 0, configRevision: 0 };
  private readonly jobs = new Map<string, { jobId: number; controller: AbortController }>();
  private lastJobId = 0;

  /** `erase` takes all results off the board, and `fail` hears of a current job that went wrong. */
  constructor(
    private readonly erase: () => void,
    private readonly fail: (cause: unknown) => void,
  ) {}

  /** Call it for every change of the board, even to the same position. */
  setBoard(fen: string): void {
    this.board = { ...this.board, fen, boardEpoch: this.board.boardEpoch + 1 };
    this.clear();
  }

  reconfigure(): void {
    this.board = { ...this.board, configRevision: this.board.configRevision + 1 };
    this.clear();
  }

  /** Starts a job in place of the last one of that name. */
  run<O extends Op>(
    name: string,
    engine: Asker,
    op: O,
    request: RequestOf<O>,
    paint: Painter<O>,
  ): void {
    const controller = new AbortController();
    const stamp = { ...this.board, jobId: ++this.lastJobId };
    this.jobs.get(name)?.controller.abort();
    this.jobs.set(name, { jobId: stamp.jobId, controller });
    const whileCurrent =
      <T>(use?: (value: T) => void) =>
      (value: T): void => {
        if (this.isCurrent(name, stamp)) use?.(value);
      };
    engine
      .ask(op, request, { signal: controller.signal, progress: whileCurrent(paint.progress) })
      .then(whileCurrent(paint.result), whileCurrent(this.fail));
  }

  private isCurrent(name: string, stamp: Stamp): boolean {
    return (
      stamp.fen === this.board.fen &&
      stamp.boardEpoch === this.board.boardEpoch &&
      stamp.configRevision === this.board.configRevision &&
      stamp.jobId === this.jobs.get(name)?.jobId
    );
  }

  private clear(): void {
    for (const { controller } of this.jobs.values()) controller.abort();
    this.jobs.clear();
    this.erase();
  }
}
