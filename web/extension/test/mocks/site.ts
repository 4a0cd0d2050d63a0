/** Runs in the browser, and draws each site's markup from a scene. Lichess's board is Chessground. */

import { Chessground } from '@lichess-org/chessground';
import { Chess } from 'chess.js';

export interface Scene {
  moves?: string;
  /** The plies that the board shows, if not all. */
  at?: number;
  isFlipped?: boolean;
  boards?: number;
  result?: string;
  /** Chess.com: the board's id, and whether the controls of a started game are there. */
  boardId?: string;
  hasControls?: boolean;
  /** Lichess: what `page-init-data` holds, less the moves. */
  data?: { game?: object; player?: object; opponent?: object };
  hasFenField?: boolean;
  path?: string;
}

export interface Mock {
  show(change: Scene): void;
}

let scene: Scene = JSON.parse(document.body.dataset.scene ?? '{}');
const part = (id: string) => document.getElementById(id) as HTMLElement;
const grounds: ReturnType<typeof Chessground>[] = [];
const repeat = (html: string) => html.repeat(scene.boards ?? 1);
const sans = () => scene.moves?.split(' ').filter(Boolean) ?? [];

function lichess(chess: Chess) {
  document.getElementById('page-init-data')?.remove();
  while (grounds.length < (scene.boards ?? 1)) {
    const wrap = part('boards').appendChild(document.createElement('div'));
    wrap.className = 'board';
    grounds.push(
      Chessground(wrap, { fen: chess.fen(), orientation: scene.isFlipped ? 'black' : 'white' }),
    );
  }
  for (const ground of grounds)
    ground.set({ fen: chess.fen(), orientation: scene.isFlipped ? 'black' : 'white' });
  part('side').innerHTML =
    (scene.result ? `<div class="result-wrap"><p class="result">${scene.result}</p></div>` : '') +
    (scene.hasFenField
      ? `<div class="copyables"><input class="copyable" value="${chess.fen()}"></div>`
      : '');
}

function men(chess: Chess) {
  return chess.board().flatMap((rank, row) =>
    rank.flatMap((man, column) => {
      const [x, y] = scene.isFlipped ? [7 - column, 7 - row] : [column, row];
      const style = `transform: translate(${100 * x}%, ${100 * y}%)`;
      return man ? [{ name: man.color + man.type, square: `${column + 1}${8 - row}`, style }] : [];
    }),
  );
}

/** The board's root is replaced each time, and the list and the controls follow a frame later. */
function chessCom(chess: Chess) {
  const pieces = men(chess).map(
    ({ name, square, style }) =>
      `<div class="piece ${name} square-${square}" style="${style}">${name}</div>`,
  );
  const attributes = `id="${scene.boardId ?? 'board-single'}" class="board ${scene.isFlipped ? 'flipped' : ''}"`;
  part('boards').innerHTML = repeat(
    `<wc-chess-board ${attributes}>${pieces.join('')}</wc-chess-board>`,
  );
  const nodes = sans().map(
    (san) =>
      `<div class="node main-line-ply"> ${san.replace(/[KQRBN]/, '<span data-figurine="$&"></span>')} </div>`,
  );
  const controls = ['Resign', 'Show Hint', 'Undo'].map(
    (name) => `<button aria-label="${name}">·</button>`,
  );
  const result = scene.result ? `<span class="game-result">${scene.result}</span>` : '';
  const list = `<wc-simple-move-list>${nodes.join('')}${result}</wc-simple-move-list>`;
  const side =
    scene.hasControls === false
      ? '<button>Play</button>'
      : list + (scene.result ? '' : controls.join(''));
  setTimeout(() => (part('side').innerHTML = side), 16);
}

function worldChess(chess: Chess) {
  const pieces = men(chess).map(
    ({ name, style }) => `<cg-piece class="${name}" style="${style}">${name}</cg-piece>`,
  );
  const hidden = '<cg-piece class="wq" style="visibility: hidden"></cg-piece>';
  const titles = `<cg-titles class="${scene.isFlipped ? 'rotated' : ''}"></cg-titles>`;
  part('boards').innerHTML = repeat(
    `<div data-component="GameBoard" class="board"><cg-board>${pieces.join('')}${hidden}</cg-board>${titles}</div>`,
  );
}

const mock: Mock = {
  show(change) {
    scene = { ...scene, at: undefined, ...change };
    if (change.path) history.pushState(null, '', change.path);
    const chess = new Chess();
    for (const san of sans().slice(0, scene.at)) chess.move(san);
    ({ 'lichess.org': lichess, 'www.chess.com': chessCom })[location.hostname]?.(chess);
    if (location.hostname === 'worldchess.com') worldChess(chess);
  },
};
Object.assign(window, { mock });
mock.show({ at: scene.at });
