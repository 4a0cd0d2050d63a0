/**
 * Lichess. All of this is sourced from lichess-org/lila, chessground or its API's documents, and none
 * of it was tried on the live site.
 */

import { type Side, START_FEN } from '../../../shared/src/protocol';
import { blankSight, type History, resultIn, type Sight } from '../core/sight';
import { type Adapter, placed, placementFrom, visibleBoards } from './dom';
import { exportedGame } from './exported';

const SOURCED = {
  game: /^\/([A-Za-z0-9]{8})([A-Za-z0-9_-]{4})?(?:\/(?:white|black))?\/?$/,
  analysis: /^\/(?:analysis|study|practice)(?:\/|$)/,
  barred: /^\/(?:training|streak|storm|racer|tv|broadcast)(?:\/|$)|\/analysis$|^\/@\/[^/]+\/tv/,
  data: 'script#page-init-data',
  board: '.cg-wrap cg-board',
  preview: '.mini-game, .mini-board',
  flipped: '.cg-wrap.orientation-black',
  piece: 'piece:not(.ghost, .fading)',
  moving: 'piece.anim, piece.dragging',
  playing: 'body.playing',
  result: '.result-wrap > .result',
  fen: '.copyables input.copyable, input.analyse__underboard__fen, .analyse__underboard__fen input',
  variants: ['standard', 'chess960', 'fromPosition'],
  /** Statuses below this are of games that go on. */
  firstEnding: 25,
};

const LETTERS = { pawn: 'p', knight: 'n', bishop: 'b', rook: 'r', queen: 'q', king: 'k' };

interface Player {
  color?: Side;
  ai?: number;
  spectator?: boolean;
  user?: { username?: string };
}

interface Data {
  game?: {
    id?: string;
    speed?: string;
    initialFen?: string;
    winner?: Side;
    status?: { id?: number };
    variant?: { key?: string };
  };
  player?: Player;
  opponent?: Player;
  steps?: { fen?: string; san?: string | null; uci?: string | null }[];
  treeParts?: Data['steps'];
}

export function lichess(): Adapter {
  // The page removes its data once it has read it, and the data is only about the page that was loaded.
  let loaded: { data: Data; id?: string } | undefined;
  const loadedId = SOURCED.game.exec(location.pathname)?.[1];
  const take = (script: Element | null | undefined): void => {
    try {
      const { data, cfg } = JSON.parse(script?.textContent ?? '') as {
        data?: Data;
        cfg?: { data?: Data };
      };
      const found = data ?? cfg?.data ?? {};
      loaded = { data: found, id: found.game?.id ?? loadedId };
    } catch {
      // It has not all arrived.
    }
  };
  new MutationObserver((changes) => {
    if (loaded) return;
    const nodes = changes.flatMap((change) => [...change.addedNodes, ...change.removedNodes]);
    const script = nodes.find((node) => node instanceof Element && node.matches(SOURCED.data));
    take((script as Element | undefined) ?? document.querySelector(SOURCED.data));
  }).observe(document, { childList: true, subtree: true, characterData: true });

  return () => {
    const boards = visibleBoards(SOURCED.board).filter((board) => !board.closest(SOURCED.preview));
    const board = boards.length === 1 ? boards[0] : undefined;
    const orientation = board?.closest(SOURCED.flipped) ? 'black' : 'white';
    const placement = board ? readBoard(board, orientation) : null;
    return {
      board,
      sight: {
        ...blankSight('Lichess'),
        boards: boards.length,
        orientation,
        placement,
        ...readPage(loaded, boards.length),
      },
    };
  };
}

function readBoard(board: Element, orientation: Side): string | null {
  const men = [...board.querySelectorAll(SOURCED.piece)].map((piece) => {
    const letter =
      Object.entries(LETTERS).find(([role]) => piece.classList.contains(role))?.[1] ?? '';
    return placed(piece, board, piece.classList.contains('white') ? letter.toUpperCase() : letter);
  });
  return board.querySelector(SOURCED.moving) ? null : placementFrom(men, orientation);
}

function readPage(loaded: { data: Data; id?: string } | undefined, boards: number): Partial<Sight> {
  const path = location.pathname;
  // The last four characters of a player's own address are a secret, and are never kept.
  const [, gameId, secret] = SOURCED.game.exec(path) ?? [];
  const isChess = SOURCED.variants.includes(loaded?.data.game?.variant?.key ?? 'standard');
  const isPlaying = document.querySelector(SOURCED.playing) !== null;
  if (SOURCED.analysis.test(path)) {
    const inAddress = /^\/analysis\/(?:\w+\/)??((?:\w+\/){7}.*)/
      .exec(path)?.[1]
      ?.replace(/_|%20/g, ' ');
    const shown = document.querySelector<HTMLInputElement>(SOURCED.fen)?.value;
    const isOtherVariant =
      /^\/analysis\/(?:crazyhouse|kingOfTheHill|threeCheck|antichess|atomic|horde|racingKings)/.test(
        path,
      );
    return {
      route: 'analysis',
      isChess: isChess && !isOtherVariant,
      fen: shown || inAddress || null,
      history: loaded ? historyOf(loaded.data, false) : null,
    };
  }
  if (SOURCED.barred.test(path)) return { route: 'barred' };
  const data = loaded?.id === gameId ? loaded?.data : undefined;
  // Other pages have names of eight or twelve letters too, and data may come after its board.
  const isGame =
    isPlaying ||
    (data?.player ?? data?.opponent) !== undefined ||
    (boards > 0 && document.readyState !== 'loading' && !/^\/[a-z]+\/?$/.test(path));
  if (gameId === undefined || !isGame) return {};

  const { game, player, opponent } = data ?? {};
  const isOverAtLoad = (game?.status?.id ?? 0) >= SOURCED.firstEnding;
  // After in-page navigation, a result may be that of the game before.
  const shown = loaded && !data ? null : document.querySelector(SOURCED.result);
  const atLoad = game?.winner
    ? game.winner === 'white'
      ? '1-0'
      : '0-1'
    : game?.status?.id === SOURCED.firstEnding
      ? '*'
      : '1/2-1/2';
  const result = resultIn(shown?.textContent ?? '') ?? (isOverAtLoad ? atLoad : null);
  const history = data ? historyOf(data, isOverAtLoad) : null;
  const names = [player, opponent].flatMap((one) =>
    one?.color && one.user?.username ? [[one.color, one.user.username]] : [],
  );
  return {
    route: 'game',
    gameId,
    isChess,
    hasStarted: data !== undefined,
    side: player?.spectator && !secret && !isPlaying ? 'spectator' : (player?.color ?? null),
    isAgainstComputer: typeof opponent?.ai === 'number' && opponent.ai > 0,
    isCorrespondence: game?.speed === 'correspondence',
    result,
    names: Object.fromEntries(names) as Sight['names'],
    // The export fills any gap in what was seen.
    history:
      (result !== null && !history?.isComplete
        ? exportedGame(`/game/export/${gameId}`)?.history
        : null) ?? history,
  };
}

function historyOf({ game, steps, treeParts }: Data, isComplete: boolean): History | null {
  const listed = steps ?? treeParts;
  if (!Array.isArray(listed)) return null;
  const moves = listed.flatMap(({ san, uci }) => san ?? uci ?? []);
  const first = moves.length === listed.length ? undefined : listed[0]?.fen;
  return {
    start: game?.initialFen ?? (first?.includes(' ') ? first : START_FEN),
    moves,
    isComplete,
  };
}
