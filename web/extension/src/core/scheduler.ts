/** One engine, shared among jobs by their urgency. */

import type { Asker } from '../../../shared/src/engine';
import type { Op, RequestOf, ResultOf } from '../../../shared/src/protocol';

/** The most urgent first. */
export const PRIORITIES = [
  'live',
  'training',
  'speculative',
  'verification',
  'enrichment',
] as const;
export type Priority = (typeof PRIORITIES)[number];

export interface Job<O extends Op = Op> {
  /** A later job of the same owner replaces it. */
  owner: string;
  priority: Priority;
  op: O;
  request: RequestOf<O>;
}

interface Entry {
  job: Job;
  resolve(result: never): void;
  reject(cause: unknown): void;
}

const rank = ({ job }: Entry): number => PRIORITIES.indexOf(job.priority);
/** Somebody is waiting for these, and they are short. */
const LAST_UNINTERRUPTED = PRIORITIES.indexOf('training');

export class Scheduler {
  /** Oldest first, with the one that is running. */
  private entries: Entry[] = [];
  private running?: { entry: Entry; controller: AbortController };

  constructor(private readonly engine: Asker) {}

  submit<O extends Op>(job: Job<O>): Promise<ResultOf<O>> {
    this.cancel((other) => other.owner === job.owner);
    return new Promise((resolve, reject) => {
      this.entries.push({ job, resolve, reject });
      this.proceed();
    });
  }

  cancel(isUnwanted: (job: Job) => boolean): void {
    for (const entry of this.entries.filter(({ job }) => isUnwanted(job))) {
      this.remove(entry);
      entry.reject(new Error('the job was cancelled'));
      if (entry === this.running?.entry) this.running.controller.abort();
    }
  }

  private remove(entry: Entry): void {
    this.entries = this.entries.filter((other) => other !== entry);
  }

  private proceed(): void {
    const [next] = [...this.entries].sort((one, other) => rank(one) - rank(other));
    if (!next) return;
    if (!this.running) return void this.run(next);
    const current = rank(this.running.entry);
    if (rank(next) < current && current > LAST_UNINTERRUPTED) this.running.controller.abort();
  }

  /** A job that is interrupted keeps its place, and runs again when its turn comes. */
  private async run(entry: Entry): Promise<void> {
    const { controller } = (this.running = { entry, controller: new AbortController() });
    try {
      entry.resolve(
        (await this.engine.ask(entry.job.op, entry.job.request, {
          signal: controller.signal,
        })) as never,
      );
      this.remove(entry);
    } catch (cause) {
      if (!controller.signal.aborted) {
        this.remove(entry);
        entry.reject(cause);
      }
    }
    this.running = undefined;
    this.proceed();
  }
}
