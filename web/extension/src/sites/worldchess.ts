/**
 * World Chess. All of this is sourced from public code, and none of it was tried on the live site.
 * Its pages give no proof of a computer opponent or of an ending, so a game counts as one against a
 * person until its PGN has a result.
 */

import { blankSight, type Sight } from '../core/sight';
import { type Adapter, isVisible, letterOf, placed, placementFrom, visibleBoards } from './dom';
import { exportedGame } from './exported';

const SOURCED = {
  game: /^\/game\/([0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12})/i,
  frame: '[data-component="GameBoard"]',
  board: '[data-component="GameBoard"] cg-board',
  piece: 'cg-piece',
  flipped: 'cg-titles.rotated',
  pgn: (id: string) => `https://api.worldchess.com/api/online/gaming/${id}/pgn/`,
};

export function worldChess(): Adapter {
  return () => {
    const boards = visibleBoards(SOURCED.board);
    const board = boards.length === 1 ? boards[0] : undefined;
    const orientation = board?.closest(SOURCED.frame)?.querySelector(SOURCED.flipped)
      ? 'black'
      : 'white';
    const pieces = [...(board?.querySelectorAll(SOURCED.piece) ?? [])].filter(isVisible);
    const placement = board
      ? placementFrom(
          pieces.map((piece) => placed(piece, board, letterOf(piece))),
          orientation,
        )
      : null;
    const gameId = SOURCED.game.exec(location.pathname)?.[1];
    const game: Partial<Sight> = gameId
      ? {
          route: 'game',
          gameId,
          hasStarted: true,
          side: 'bottom',
          ...exportedGame(SOURCED.pgn(gameId)),
        }
      : {};
    return {
      board,
      sight: {
        ...blankSight('World Chess'),
        boards: boards.length,
        orientation,
        placement,
        ...game,
      },
    };
  };
}
