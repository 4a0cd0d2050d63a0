/** Trying one's mistakes again. */

import { batch, computed, signal } from '@preact/signals';
import { Desk } from '../../../shared/src/desk';
import { messageOf } from '../../../shared/src/engine';
import { type Explanation, type Move, START_FEN } from '../../../shared/src/protocol';
import type { Services, Voice } from './services';

export interface Exercise {
  fen: string;
  /** The move that was played in the game. */
  san: string;
}

type Stage =
  | { is: 'asking'; remark?: string }
  | { is: 'checking'; move?: Move }
  | { is: 'solved'; move: Move; explanation: Explanation }
  | { is: 'shown'; explanation: Explanation };

const SOLUTION_MILLISECONDS = 500;

export class Drill {
  readonly exercises = signal<Exercise[]>([]);
  readonly index = signal(0);
  readonly stage = signal<Stage>({ is: 'asking' });
  /** Those that were solved at the first try. */
  readonly score = signal(0);
  readonly current = computed(() => this.exercises.value[this.index.value]);
  readonly game = computed(() => ({ start: this.current.value?.fen ?? START_FEN, moves: [] }));
  private readonly desk = new Desk(
    () => (this.stage.value = { is: 'asking' }),
    (cause) => this.enter({ is: 'asking', remark: messageOf(cause) }, messageOf(cause)),
  );

  constructor(
    private readonly services: Services,
    private readonly voice: Voice,
  ) {}

  begin(exercises: Exercise[]): void {
    batch(() => {
      [this.exercises.value, this.score.value] = [exercises, 0];
      this.turnTo(0);
    });
  }

  turnTo(index: number): void {
    batch(() => {
      this.index.value = index;
      this.desk.setBoard(this.game.value.start);
    });
  }

  answer(move: Move): void {
    const stage = this.stage.value;
    if (stage.is !== 'asking') return;
    if (move.san === this.current.value?.san) {
      const remark = 'That is what you played. Look for something better.';
      return this.enter({ is: 'asking', remark }, remark);
    }
    this.stage.value = { is: 'checking', move };
    this.desk.run(
      'answer',
      this.services.coach,
      'judge',
      { game: this.game.value, uci: move.uci },
      {
        result: (verdict) => {
          if (verdict.retry)
            return this.enter(
              { is: 'asking', remark: `${move.san}: ${verdict.retry}` },
              verdict.retry,
            );
          if (!stage.remark) this.score.value++;
          this.enter({ is: 'solved', move, explanation: verdict }, `Right. ${verdict.caption}`);
        },
      },
    );
  }

  reveal(): void {
    this.stage.value = { is: 'checking' };
    this.desk.run(
      'answer',
      this.services.live,
      'search',
      { game: this.game.value, milliseconds: SOLUTION_MILLISECONDS },
      {
        result: ({ explanation }) => {
          if (explanation)
            this.enter({ is: 'shown', explanation }, `${explanation.san}. ${explanation.caption}`);
        },
      },
    );
  }

  private enter(stage: Stage, news: string): void {
    this.stage.value = stage;
    this.voice.announce(news);
  }
}
