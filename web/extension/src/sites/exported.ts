/** A game's PGN from the site in use. It counts only once it has a result. */

import { START_FEN } from '../../../shared/src/protocol';
import { resultIn, type Sight } from '../core/sight';

type Finished = Pick<Sight, 'result' | 'history' | 'names'>;

const AGAIN_MILLISECONDS = 10_000;
/** What both sites ask for after a 429. */
const PAUSE_MILLISECONDS = 60_000;

const exports = new Map<string, { game: Finished | null; notBefore: number }>();

/** What is known so far. It asks the site again if it is time to. */
export function exportedGame(url: string): Finished | null {
  const known = exports.get(url) ?? { game: null, notBefore: 0 };
  exports.set(url, known);
  if (!known.game && Date.now() >= known.notBefore) {
    known.notBefore = Infinity;
    const ask = async (): Promise<number> => {
      const response = await fetch(url);
      known.game = response.ok ? readFinished(await response.text()) : null;
      return response.ok ? AGAIN_MILLISECONDS : PAUSE_MILLISECONDS;
    };
    void ask()
      .catch(() => PAUSE_MILLISECONDS)
      .then((wait) => (known.notBefore = Date.now() + wait));
  }
  return known.game;
}

/** It only splits the text into words. The rules check the moves later. */
function readFinished(pgn: string): Finished | null {
  const tag = (name: string): string | undefined =>
    new RegExp(`^\\[${name} "(.*)"\\]`, 'm').exec(pgn)?.[1];
  const text = pgn.replace(/^\[.*\]\s*$/gm, '').replace(/\{[^}]*\}/g, ' ');
  const moves =
    text.match(/[KQRBN]?[a-h]?[1-8]?x?[a-h][1-8](?:=?[QRBN])?|[O0]-[O0](?:-[O0])?/g) ?? [];
  const [result, white, black] = [resultIn(tag('Result') ?? ''), tag('White'), tag('Black')];
  const history = { start: tag('FEN') ?? START_FEN, moves, isComplete: true };
  return result ? { result, history, names: { white, black } } : null;
}
