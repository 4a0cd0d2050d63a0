import { expect, test } from 'vitest';
import type { Asker } from '../../shared/src/engine';
import { type Priority, Scheduler } from '../src/core/scheduler';

test("a live position interrupts a review, which runs again, and a newer job replaces its owner's last", async () => {
  const started: string[] = [];
  const engine = {
    ask: (_op: string, { text }: { text: string }, { signal }: { signal: AbortSignal }) =>
      new Promise((resolve, reject) => {
        started.push(text);
        signal.onabort = () => reject(signal.reason);
        setTimeout(() => resolve(text));
      }),
  } as Asker;
  const scheduler = new Scheduler(engine);
  const submit = (text: string, priority: Priority, owner = text) =>
    scheduler.submit({ owner, priority, op: 'read', request: { text } }).catch(() => 'cancelled');
  const jobs = [
    submit('review', 'enrichment'),
    submit('guess', 'speculative', 'tab'),
    submit('drill', 'training'),
    submit('move', 'live', 'tab'),
  ];
  expect(await Promise.all(jobs)).toEqual(['review', 'cancelled', 'drill', 'move']);
  expect(started).toEqual(['review', 'move', 'drill', 'review']);
});
