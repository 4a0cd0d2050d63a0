/** The game on the analysis board, its variations and its review. */

import { batch, computed, signal } from '@preact/signals';
import { Desk } from '../../../shared/src/desk';
import { messageOf } from '../../../shared/src/engine';
import {
  type Move,
  type Pass,
  type Review,
  type Side,
  START_FEN,
  type Tree,
  type Verdict,
} from '../../../shared/src/protocol';
import {
  childrenOf,
  gameAt,
  lineFrom,
  nodeAt,
  opposite,
  ROOT,
  tagOf,
  treeAt,
  turnOf,
  withMove,
  without,
} from '../../../shared/src/tree';
import { spoken } from '../../../shared/src/words';
import { withPass } from './match';
import { Memory } from './memory';
import type { Services, Voice } from './services';
import type { Shelf } from './shelf';

export type Mode = 'analyse' | 'review' | null;

/** Analysis ends by itself, so that a forgotten tab does not drain a battery. */
const ANALYSIS_MILLISECONDS = 120_000;
const DEEPEST = 60;

export class Study {
  readonly tree = signal(treeAt(START_FEN));
  readonly at = signal(ROOT);
  readonly orientation = signal<Side>('white');
  readonly options = signal({ lines: 3, isOn: true });
  readonly game = computed(() => gameAt(this.tree.value, this.at.value));
  readonly position = computed(() => this.services.rules('position', { game: this.game.value }));
  readonly mainLine = computed(() => lineFrom(this.tree.value, ROOT));
  /** A verdict is about the position before the move too. */
  readonly prohibition = computed(() => {
    const [tree, { overseer }] = [this.tree.value, this.services];
    const { fen, parent } = nodeAt(tree, this.at.value);
    return overseer.prohibition(fen) ?? overseer.prohibition(nodeAt(tree, parent).fen);
  });
  /** A review would give away the worth of the position at its end. */
  readonly reviewProhibition = computed(() =>
    this.services.overseer.prohibition(
      nodeAt(this.tree.value, this.mainLine.value.at(-1) ?? ROOT).fen,
    ),
  );
  /** On the move that led to the board. */
  readonly verdict = computed(() =>
    this.prohibition.value ? undefined : this.verdicts.value.get(this.at.value),
  );
  readonly passes = signal<Pass[]>([]);
  /** By node. */
  readonly verdicts = signal(new Map<number, Verdict>());
  /** Of the main line. `done` counts the plies judged so far, and `review` comes at the end. */
  readonly reviewing = signal<{ done: number; review?: Review } | null>(null);
  private mode: Mode = null;
  private loads = 0;
  private readonly memory: Memory<{ tree: Tree; at: number; orientation: Side }>;
  private readonly fail = (cause: unknown): void => this.voice.warn(messageOf(cause));
  private readonly desk = new Desk(() => (this.passes.value = []), this.fail);
  /** Its board is the whole main line, so that moving about does not stop a review. */
  private readonly reviewDesk = new Desk(() => (this.reviewing.value = null), this.fail);

  constructor(
    private readonly services: Services,
    private readonly voice: Voice,
    private readonly shelf: Shelf,
  ) {
    this.memory = new Memory('study', voice);
    this.memory.recall(({ tree, at, orientation }) => {
      services.rules('position', { game: gameAt(tree, at) });
      [this.tree.value, this.at.value, this.orientation.value] = [tree, at, orientation];
    });
    // Storing a large tree at every step would make the arrow keys slow.
    addEventListener('pagehide', () => this.loads > 0 && this.remember());
  }

  setMode(mode: Mode): void {
    if (mode === this.mode) return;
    this.mode = mode;
    if (this.services.overseer.lock()) this.reviewDesk.reconfigure();
    this.refresh();
  }

  /** Rejects, and changes nothing, if the text is no FEN or PGN. Says if more games follow. */
  async load(text: string): Promise<boolean> {
    const load = ++this.loads;
    const { tree, hasMore } = await this.services.clerk.ask('read', { text });
    if (load === this.loads) this.open(tree);
    return hasMore;
  }

  open(tree: Tree): void {
    const isBlacks =
      tagOf(tree, 'Black') === 'You' ||
      (tree.nodes.length === 1 && turnOf(nodeAt(tree, ROOT).fen) === 'black');
    this.orientation.value = isBlacks ? 'black' : 'white';
    this.replace(tree, ROOT);
  }

  goTo(id: number | undefined): void {
    if (id === undefined || id === this.at.value) return;
    batch(() => {
      this.at.value = id;
      const { fen, san } = nodeAt(this.tree.value, id);
      const verdict = this.verdict.value;
      const remark = verdict ? ` ${verdict.label}. ${verdict.caption}` : '';
      this.voice.announce(
        id === ROOT ? 'The start.' : `${spoken(opposite(turnOf(fen)), san)}.${remark}`,
      );
      this.refresh();
    });
  }

  back(): void {
    this.goTo(nodeAt(this.tree.value, this.at.value).parent);
  }

  forward(): void {
    this.goTo(childrenOf(this.tree.value, this.at.value)[0]);
  }

  toEnd(): void {
    this.goTo(lineFrom(this.tree.value, this.at.value).at(-1));
  }

  /** To another move that could be made in place of this one. */
  sideways(step: number): void {
    const [tree, at] = [this.tree.value, this.at.value];
    const choices = at === ROOT ? [] : childrenOf(tree, nodeAt(tree, at).parent);
    this.goTo(choices[choices.indexOf(at) + step]);
  }

  play(move: Move): void {
    this.grow(...withMove(this.tree.value, this.at.value, move));
  }

  /** Adds a line from where the board stands, and makes its first move. */
  follow(line: string[]): void {
    let [tree, at] = [this.tree.value, this.at.value];
    const ids = line.map((text) => {
      [tree, at] = withMove(
        tree,
        at,
        this.services.rules('parseMove', { game: gameAt(tree, at), text }),
      );
      return at;
    });
    this.grow(tree, ids[0]);
  }

  deleteMove(): void {
    const [tree, at] = [this.tree.value, this.at.value];
    if (at !== ROOT) this.replace(without(tree, at), nodeAt(tree, at).parent);
  }

  flip(): void {
    this.orientation.value = opposite(this.orientation.value);
  }

  configure(change: Partial<{ lines: number; isOn: boolean }>): void {
    this.options.value = { ...this.options.value, ...change };
    this.reconsider();
  }

  reconsider(): void {
    this.desk.reconfigure();
    this.think();
  }

  pgn(): string {
    return this.services.rules('write', { tree: this.tree.value });
  }

  private grow(tree: Tree, id: number | undefined): void {
    const length = this.mainLine.value.length;
    batch(() => {
      this.tree.value = tree;
      if (this.mainLine.value.length !== length) this.reviewDesk.setBoard(nodeAt(tree, ROOT).fen);
      this.goTo(id);
    });
    this.remember();
  }

  private replace(tree: Tree, at: number): void {
    batch(() => {
      [this.tree.value, this.at.value, this.verdicts.value] = [tree, at, new Map()];
      this.reviewDesk.setBoard(nodeAt(tree, ROOT).fen);
      this.refresh();
    });
    this.remember();
  }

  private remember(): void {
    this.loads ||= 1;
    this.memory.store({
      tree: this.tree.value,
      at: this.at.value,
      orientation: this.orientation.value,
    });
  }

  refresh(): void {
    this.desk.setBoard(this.position.value.fen);
    const isDue = this.mode === 'review' && !this.reviewing.value && this.mainLine.value.length > 0;
    if (isDue && !this.reviewProhibition.value) void this.review();
    this.think();
  }

  private think(): void {
    const [tree, at, { lines, isOn }] = [this.tree.value, this.at.value, this.options.value];
    if (!this.mode || this.prohibition.value || (this.mode === 'analyse' && !isOn)) return;
    const { parent, uci, san } = nodeAt(tree, at);
    const isAwaited = this.reviewing.value !== null && this.mainLine.value.includes(at);
    if (at !== ROOT && san !== '--' && !this.verdicts.value.has(at) && !isAwaited) {
      this.desk.run(
        'judge',
        this.services.coach,
        'judge',
        { game: gameAt(tree, parent), uci },
        {
          result: (verdict) => this.learn([[at, verdict]]),
        },
      );
    }
    if (this.mode === 'review' || this.position.value.ending) return;
    this.desk.run(
      'search',
      this.services.live,
      'search',
      { game: this.game.value, lines, milliseconds: ANALYSIS_MILLISECONDS, depth: DEEPEST },
      {
        progress: (pass) => (this.passes.value = withPass(this.passes.value, pass)),
      },
    );
  }

  private learn(found: [number | undefined, Review['moves'][number]][]): void {
    const verdicts = new Map(this.verdicts.value);
    for (const [id, verdict] of found)
      if (id !== undefined && verdict.label) verdicts.set(id, verdict);
    this.verdicts.value = verdicts;
  }

  private async review(): Promise<void> {
    const [pgn, line] = [this.pgn(), this.mainLine.value];
    const begun = (this.reviewing.value = { done: 0 });
    const finish = (review: Review): void =>
      batch(() => {
        this.learn(review.moves.map((verdict, ply) => [line[ply], verdict]));
        this.reviewing.value = { done: line.length, review };
        this.voice.announce('The review is ready.');
      });
    const stored = await this.shelf.reviewOf(pgn);
    if (this.reviewing.value !== begun) return;
    if (stored) return finish(stored);
    this.reviewDesk.run(
      'review',
      this.services.coach,
      'review',
      { pgn },
      {
        progress: ({ ply, verdict }) =>
          batch(() => {
            this.learn([[line[ply], verdict]]);
            this.reviewing.value = { done: line.length - ply };
          }),
        result: (review) => {
          finish(review);
          void this.shelf.save(pgn, review);
        },
      },
    );
  }
}
