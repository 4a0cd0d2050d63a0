/** Reading boards. It changes nothing on the page. */

import type { Side } from '../../../shared/src/protocol';
import type { Sight } from '../core/sight';

export interface View {
  sight: Sight;
  /** The eight by eight squares, if exactly one board is visible. */
  board?: Element;
}

export type Adapter = () => View;

export interface Man {
  /** As in a FEN. */
  letter: string;
  /** From the left, and from the top. They are whole unless it is moving. */
  column: number;
  row: number;
}

/** Smaller boards are previews and thumbnails. */
const LEAST_BOARD_PIXELS = 150;
/** A piece that is further than this share of a square from its place is moving. */
const SETTLED = 0.12;

export function isVisible(element: Element): boolean {
  return (
    element.checkVisibility({ checkVisibilityCSS: true }) && element.getClientRects().length > 0
  );
}

export function visibleBoards(selector: string): Element[] {
  const boards = [...document.querySelectorAll(selector)];
  return boards.filter(
    (board) => isVisible(board) && board.getBoundingClientRect().width >= LEAST_BOARD_PIXELS,
  );
}

/** The letter for a class such as `wp` or `bq`. */
export function letterOf(piece: Element): string {
  const [, side, role = ''] = /(?:^|\s)([wb])([pnbrqk])(?:\s|$)/.exec(piece.className) ?? [];
  return side === 'w' ? role.toUpperCase() : role;
}

/** For a piece that is placed by a transform, in pixels or in per cent. */
export function placed(piece: Element, board: Element, letter: string): Man {
  const [{ x, y }, frame] = [piece.getBoundingClientRect(), board.getBoundingClientRect()];
  return {
    letter,
    column: (8 * (x - frame.x)) / frame.width,
    row: (8 * (y - frame.y)) / frame.height,
  };
}

/** `null` if a man is unknown, between squares, off the board or on top of another. */
export function placementFrom(men: Man[], orientation: Side): string | null {
  const squares = Array<string>(64).fill('1');
  for (const { letter, column, row } of men) {
    const isOnSquare = (at: number): boolean =>
      Math.abs(at - Math.round(at)) < SETTLED && at > -0.5 && at < 7.5;
    const index = 8 * Math.round(row) + Math.round(column);
    if (!letter || !isOnSquare(column) || !isOnSquare(row) || squares[index] !== '1') return null;
    squares[index] = letter;
  }
  if (orientation === 'black') squares.reverse();
  const ranks = squares.join('').match(/.{8}/g) ?? [];
  return men.length === 0 ? null : ranks.join('/').replace(/1+/g, (run) => String(run.length));
}
