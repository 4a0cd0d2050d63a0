/**
 * Chess.com. "Sourced" is from public code of mixed age, and none of it was tried on the live site.
 * What is "guessed" can only withhold help.
 */

import { START_FEN } from '../../../shared/src/protocol';
import { blankSight, type History, resultIn, type Sight } from '../core/sight';
import { type Adapter, isVisible, letterOf, placementFrom, visibleBoards } from './dom';

const SOURCED = {
  computer: /^\/play\/computer(?:\/|$)/,
  game: /^\/(?:game\/(live|daily|computer)|(live|daily)\/game)\/(\d+)/,
  analysis: /^\/(?:analysis\/?$|analysis\/game\/(?:live|computer)\/|practice\/custom)/,
  board: 'wc-chess-board',
  computerBoard: '#board-play-computer',
  flipped: '.flipped',
  piece: '.piece',
  moveList: 'wc-simple-move-list',
  move: '.node.main-line-ply',
  figurine: '[data-figurine]',
  result: '.game-result',
  resign: '.resign-button-component, [data-cy="resign-button"]',
  /** The names of the controls that show that a game against the computer has begun. */
  controls: [/resign/i, /hint/i, /undo/i],
};
const GUESSED = {
  /** Any other address of a game. It locks, and only a result, which is sourced, brings help. */
  game: /^\/game\/(?:\w+\/)?(\d+)/,
  barred: /^\/(?:puzzles?|daily-chess-puzzle|analysis|events|tv|watch)/,
  moving: '.piece.dragging',
};

export function chessCom(): Adapter {
  /** The last game that was seen to be over. */
  let ended: { gameId: string | null; moves: string } | undefined;
  // On the way to the next game, the address changes while the old result is still showing.
  const vet = (sight: Sight): Sight => {
    const [{ gameId, result }, moves] = [sight, String(sight.history?.moves)];
    if (result !== null && ended?.gameId && ended.gameId !== gameId && ended.moves === moves) {
      return { ...sight, result: null, history: null, hasStarted: false };
    }
    ended = result === null ? undefined : { gameId, moves };
    return sight;
  };
  return () => {
    const boards = visibleBoards(SOURCED.board);
    const board = boards.length === 1 ? boards[0] : undefined;
    const orientation = board?.matches(SOURCED.flipped) ? 'black' : 'white';
    const seen = {
      boards: boards.length,
      orientation,
      placement: board ? readBoard(board) : null,
    } as const;
    return { board, sight: vet({ ...blankSight('Chess.com'), ...seen, ...readPage(board) }) };
  };
}

function readBoard(board: Element): string | null {
  const men = [...board.querySelectorAll(SOURCED.piece)].map((piece) => {
    const [, file, rank] = /\bsquare-(\d)(\d)\b/.exec(piece.className) ?? [];
    return { letter: letterOf(piece), column: Number(file) - 1, row: 8 - Number(rank) };
  });
  return board.querySelector(GUESSED.moving) ? null : placementFrom(men, 'white');
}

function hasControl(name: RegExp): boolean {
  return [...document.querySelectorAll('button')].some(
    (button) =>
      name.test(`${button.ariaLabel ?? ''} ${button.title} ${button.textContent}`) &&
      isVisible(button),
  );
}

function readMoves(start: string): History | null {
  const nodes = document.querySelector(SOURCED.moveList)?.querySelectorAll(SOURCED.move);
  const moves = [...(nodes ?? [])].map((node) => {
    const text = (node.textContent ?? '').replace(/\s/g, '');
    const letter = node.querySelector<HTMLElement>(SOURCED.figurine)?.dataset.figurine ?? '';
    // In a promotion the figurine is the new piece.
    return text.includes('=')
      ? text.replace(/=(?![QRBN])/, `=${letter}`)
      : text.startsWith(letter)
        ? text
        : letter + text;
  });
  return nodes ? { start, moves, isComplete: true } : null;
}

function readPage(board: Element | undefined): Partial<Sight> {
  const [path, fen] = [location.pathname, new URLSearchParams(location.search).get('fen')];
  const history = readMoves(fen ?? START_FEN);
  if (SOURCED.analysis.test(path)) return { route: 'analysis', fen, history };
  const shown = [...document.querySelectorAll(SOURCED.result)].find(isVisible);
  const result = resultIn(shown?.textContent ?? '');
  if (GUESSED.barred.test(path))
    return /^\/analysis\/game\//.test(path) && result
      ? { route: 'analysis', history }
      : { route: 'barred' };

  const game = { route: 'game', side: 'bottom', result, history } as const;
  const hasStarted = history !== null && SOURCED.controls.every(hasControl);
  if (SOURCED.computer.test(path)) {
    // In-page navigation changes the address before the board, so the board must be the computer's too.
    const isComputers =
      document.querySelector(SOURCED.computerBoard) !== null &&
      (board?.matches(SOURCED.computerBoard) ?? true);
    return isComputers ? { ...game, gameId: 'local', isAgainstComputer: true, hasStarted } : {};
  }
  const [, kind, olderKind, number] = SOURCED.game.exec(path) ?? [];
  const [type, id] = [kind ?? olderKind ?? 'live', number ?? GUESSED.game.exec(path)?.[1]];
  if (id !== undefined) {
    const isAgainstComputer = type === 'computer';
    const isCorrespondence = type === 'daily';
    return {
      ...game,
      gameId: `${type}/${id}`,
      isAgainstComputer,
      isCorrespondence,
      hasStarted: hasStarted || !isAgainstComputer,
    };
  }
  // A live game can be under way before the address says so.
  const canResign = document.querySelector(SOURCED.resign) !== null || hasControl(/^\W*resign/i);
  const isUnderWay = /^\/(?:play\/online|live)/.test(path) && (canResign || result !== null);
  return isUnderWay ? { ...game, hasStarted: true } : {};
}
