/** The requests that `crates/wasm` answers, and what it sends back. */

export type Side = 'white' | 'black';
/** Always from White's side. */
export type Score = { cp: number } | { mate: number };
export type Label =
  'book' | 'forced' | 'great' | 'best' | 'good' | 'inaccuracy' | 'mistake' | 'blunder';
export type Phase = 'opening' | 'middlegame' | 'endgame';

/** A FEN and the moves played from it. */
export interface Game {
  start: string;
  moves: string[];
}

export interface Move {
  uci: string;
  san: string;
  from: string;
  /** Where the piece may be dropped. Only castling has two. */
  targets: string[];
  promotion: string | null;
  /** The position after it. */
  fen: string;
}

export interface Position {
  fen: string;
  turn: Side;
  inCheck: boolean;
  /** Such as "the fifty-move rule". */
  ending: string | null;
  result: string | null;
  legal: Move[];
}

export interface Claim {
  kind: string;
  motif: string | null;
  line: 'line' | 'better';
  ply: number;
  squares: string[];
}

export interface Explanation {
  move: string;
  san: string;
  line: string[];
  better: string[] | null;
  stance: 'does' | 'allows' | 'misses' | 'endures';
  claims: Claim[];
  caption: string;
}

export interface Verdict extends Explanation {
  label: Label;
  best: string;
  best_san: string;
  score: Score;
  best_score: Score;
  win_percent: number;
  loss: number;
  lesson: string | null;
  /** What to say if the move was a wrong answer to an exercise. */
  retry: string | null;
  /** The position before it. */
  fen: string;
}

export interface Opening {
  eco: string;
  name: string;
}

export type Accuracy = Record<Side, number | null>;

export interface Review {
  opening: Opening | null;
  accuracy: Accuracy;
  phases: Record<Phase, Accuracy>;
  turning_points: number[];
  /** A pass has no verdict. */
  moves: (Verdict | { label: null })[];
  annotated: string;
}

export interface Line {
  score: Score;
  winPercent: number;
  move: Move;
  text: string;
}

/** One finished pass of a search. */
export interface Pass {
  depth: number;
  selectiveDepth: number;
  nodes: number;
  milliseconds: number;
  hashPermille: number;
  firstMoveCutoffs: number | null;
  lines: Line[];
  explanation: Explanation | null;
}

export interface Choice {
  move: Move | null;
  explanation: Explanation | null;
  isFromBook: boolean;
  opening: Opening | null;
}

export interface TreeNode {
  parent: number;
  uci: string;
  san: string;
  fen: string;
  nags: number[];
  preface: string[];
  comments: string[];
}

/** Node 0 is the start. Of a node's children, the earliest in the list is the main line. */
export interface Tree {
  tags: [string, string][];
  result: string;
  nodes: TreeNode[];
}

export interface Summary {
  id: string;
  white: string;
  black: string;
  event: string;
  date: string;
  opening: string;
  result: string;
  plies: number;
}

export interface CataloguedGame {
  summary: Summary;
  pgn: string;
}

export interface SearchLimits {
  lines?: number;
  milliseconds?: number;
  depth?: number;
  rating?: number;
  book?: boolean;
  /** Asks for the caption of a softer level's move, which takes a second search. */
  judged?: boolean;
}

interface Operation<Request, Result, Progress = never> {
  request: Request;
  result: Result;
  progress: Progress;
}

export interface Operations {
  position: Operation<{ game: Game }, Position>;
  parseMove: Operation<{ game: Game; text: string }, Move>;
  chess960: Operation<{ number: number }, string>;
  terms: Operation<{ game: Game }, { topic: string; cp: number }[]>;
  read: Operation<{ text: string }, { tree: Tree; hasMore: boolean }>;
  write: Operation<{ tree: Tree }, string>;
  summarise: Operation<{ text: string }, CataloguedGame>;
  catalogue: Operation<{ text: string }, null, { games: CataloguedGame[]; errors: string[] }>;
  search: Operation<{ game: Game } & SearchLimits, Choice, Pass>;
  judge: Operation<{ game: Game; uci: string }, Verdict>;
  review: Operation<{ pgn: string }, Review, { ply: number; verdict: Verdict }>;
}

export type Op = keyof Operations;
export type RequestOf<O extends Op> = Operations[O]['request'];
export type ResultOf<O extends Op> = Operations[O]['result'];
export type ProgressOf<O extends Op> = Operations[O]['progress'];
export type Reply<O extends Op> =
  { progress: ProgressOf<O> } | { result: ResultOf<O> } | { error: string };

export const START_FEN = 'rnbqkbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBNR w KQkq - 0 1';
