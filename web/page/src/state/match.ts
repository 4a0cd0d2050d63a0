/** A game against the engine. */

import { batch, computed, signal } from '@preact/signals';
import { Desk } from '../../../shared/src/desk';
import { messageOf } from '../../../shared/src/engine';
import {
  type Explanation,
  type Line,
  type Move,
  type Pass,
  type Side,
  START_FEN,
  type Tree,
} from '../../../shared/src/protocol';
import { gameAt, moveNumber, opposite, treeAt, turnOf, withMove } from '../../../shared/src/tree';
import { capital, LEVELS, spoken } from '../../../shared/src/words';
import { Memory } from './memory';
import type { Services, Voice } from './services';

export interface Settings {
  rating: number;
  seconds: number;
  book: boolean;
  /** No take-backs and no hints. */
  houseRules: boolean;
}

interface Sheet {
  /** A single line. */
  tree: Tree;
  human: Side;
  hasResigned: boolean;
  date: string;
}

/** The search behind one of the engine's moves. */
export interface Thoughts {
  move?: string;
  isFromBook?: boolean;
  passes: Pass[];
}

const DEFAULTS: Settings = { rating: 1200, seconds: 1, book: true, houseRules: false };
/** The look that feeds the evaluation bar and the hint. */
const GLANCE_MILLISECONDS = 400;

function freshSheet(start: string, human: Side): Sheet {
  const date = new Date().toLocaleDateString('sv').replaceAll('-', '.');
  return { tree: treeAt(start), human, hasResigned: false, date };
}

export class Match {
  readonly settings = signal(DEFAULTS);
  readonly sheet = signal(freshSheet(START_FEN, 'white'));
  readonly game = computed(() =>
    gameAt(this.sheet.value.tree, this.sheet.value.tree.nodes.length - 1),
  );
  readonly position = computed(() => this.services.rules('position', { game: this.game.value }));
  readonly outcome = computed(() => this.decide());
  readonly isHumansTurn = computed(
    () => !this.outcome.value && this.position.value.turn === this.sheet.value.human,
  );
  readonly prohibition = computed(() =>
    this.services.overseer.prohibition(this.position.value.fen),
  );
  readonly evaluation = signal<Line | null>(null);
  readonly hint = signal<Explanation | null>(null);
  readonly thoughts = signal<Thoughts>({ passes: [] });
  readonly opening = signal('');
  private isActive = false;
  private readonly memory: Memory<{ sheet: Sheet; settings: Settings }>;
  private readonly desk = new Desk(
    () => (this.evaluation.value = this.hint.value = null),
    (cause) => this.voice.warn(messageOf(cause)),
  );

  constructor(
    private readonly services: Services,
    private readonly voice: Voice,
    private readonly onFinish: (pgn: string) => void,
  ) {
    this.memory = new Memory('match', voice);
    this.memory.recall(({ sheet, settings }) => {
      services.rules('write', { tree: sheet.tree });
      this.sheet.value = sheet;
      this.settings.value = { ...DEFAULTS, ...settings };
    });
  }

  setActive(isActive: boolean): void {
    if (isActive === this.isActive) return;
    this.isActive = isActive;
    this.desk.setBoard(this.position.value.fen);
    this.think();
  }

  reconsider(): void {
    this.desk.reconfigure();
    this.think();
  }

  configure(change: Partial<Settings>): void {
    this.settings.value = { ...this.settings.value, ...change };
    this.remember();
    this.reconsider();
  }

  /** Throws if the FEN is no position. */
  begin(fen: string, human: Side): void {
    const { fen: start } = this.services.rules('position', { game: { start: fen, moves: [] } });
    this.rewind(freshSheet(start, human));
    this.voice.announce(`New game. You have ${human}.`);
  }

  play(move: Move): void {
    if (this.isHumansTurn.value) this.record(move);
  }

  /** The plies back to the player's last turn, or 0 if there was none. */
  takeBackPlies(): number {
    const plies = this.position.value.turn === this.sheet.value.human ? 2 : 1;
    return this.settings.value.houseRules || plies > this.game.value.moves.length ? 0 : plies;
  }

  takeBack(): void {
    const [sheet, plies] = [this.sheet.value, this.takeBackPlies()];
    if (plies === 0) return;
    this.rewind({
      ...sheet,
      hasResigned: false,
      tree: { ...sheet.tree, nodes: sheet.tree.nodes.slice(0, -plies) },
    });
    this.voice.announce('Your move is taken back.');
  }

  resign(): void {
    if (!this.outcome.value) this.change({ ...this.sheet.value, hasResigned: true }, '');
  }

  askForHint(): void {
    if (this.prohibition.value) return;
    const request = { game: this.game.value, milliseconds: GLANCE_MILLISECONDS };
    this.desk.run('search', this.services.live, 'search', request, {
      progress: (pass) => (this.evaluation.value = pass.lines[0] ?? null),
      result: ({ explanation }) => {
        this.hint.value = explanation;
        this.voice.announce(`Hint: ${explanation?.san}. ${explanation?.caption}`);
      },
    });
  }

  pgn(): string {
    const { tree, human, date } = this.sheet.value;
    const result = this.outcome.value?.result ?? '*';
    const tags: Tree['tags'] = [
      ['Event', 'Casual game'],
      ['Date', date],
      [capital(human), 'You'],
      [
        capital(opposite(human)),
        `Gerenuk, level ${LEVELS.indexOf(this.settings.value.rating) + 1}`,
      ],
      ['Result', result],
    ];
    return this.services.rules('write', { tree: { ...tree, tags, result } });
  }

  private decide(): { result: string; text: string } | null {
    const { human, hasResigned } = this.sheet.value;
    const [win, loss] = human === 'white' ? ['1-0', '0-1'] : ['0-1', '1-0'];
    const { result, ending } = hasResigned
      ? { result: loss, ending: 'resignation' }
      : this.position.value;
    if (!result) return null;
    const lead = result === win ? 'You win' : result === loss ? 'Gerenuk wins' : 'A draw';
    return { result, text: `${lead} by ${ending}.` };
  }

  private record(move: Move): void {
    const sheet = this.sheet.value;
    const [tree] = withMove(sheet.tree, sheet.tree.nodes.length - 1, move);
    this.change({ ...sheet, tree }, `${spoken(opposite(turnOf(move.fen)), move.san)}. `);
  }

  private rewind(sheet: Sheet): void {
    batch(() => {
      this.thoughts.value = { passes: [] };
      this.opening.value = '';
      this.change(sheet, '');
    });
  }

  private change(sheet: Sheet, news: string): void {
    batch(() => {
      this.sheet.value = sheet;
      this.desk.setBoard(this.position.value.fen);
      this.voice.announce(news + (this.outcome.value?.text ?? ''));
      this.think();
    });
    this.remember();
    if (this.outcome.value && sheet.tree.nodes.length > 1) this.onFinish(this.pgn());
  }

  private remember(): void {
    this.memory.store({ sheet: this.sheet.value, settings: this.settings.value });
  }

  private think(): void {
    if (!this.isActive || this.outcome.value || this.prohibition.value) return;
    const [game, { rating, seconds, book }] = [this.game.value, this.settings.value];
    const evaluate = (pass: Pass): void => void (this.evaluation.value = pass.lines[0] ?? null);
    if (this.isHumansTurn.value) {
      const glance = { game, milliseconds: GLANCE_MILLISECONDS };
      return this.desk.run('search', this.services.live, 'search', glance, { progress: evaluate });
    }
    this.thoughts.value = { passes: [] };
    this.desk.run(
      'search',
      this.services.live,
      'search',
      { game, rating, book, milliseconds: 1000 * seconds },
      {
        progress: (pass) => {
          evaluate(pass);
          this.thoughts.value = { passes: withPass(this.thoughts.value.passes, pass) };
        },
        result: ({ move, isFromBook, opening }) => {
          if (!move) return;
          const name = `${moveNumber(this.position.value.fen)} ${move.san}`;
          this.thoughts.value = { ...this.thoughts.value, move: name, isFromBook };
          this.opening.value = opening?.name ?? this.opening.value;
          this.record(move);
        },
      },
    );
  }
}

/** A pass that is cut short repeats a depth, and replaces the report before it. */
export function withPass(passes: Pass[], pass: Pass): Pass[] {
  return [...passes.filter((old) => old.depth < pass.depth), pass];
}
