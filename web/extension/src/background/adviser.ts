/** The engine's work for a tab that the referee has allowed. */

import type { Explanation, Game } from '../../../shared/src/protocol';
import { moveNumber } from '../../../shared/src/tree';
import { prohibition } from '../core/fairplay';
import type { Priority } from '../core/scheduler';
import { fairPlay, lastVerdictOf, settings } from '../storage';
import { run } from './host';
import { grantOf } from './referee';

const SEARCH_MILLISECONDS = 120;

/** Each tab's suggestion for the position that its computer is expected to bring about. */
const prepared = new Map<number, { question: string; explanation: Explanation | null }>();

async function search(
  tab: number,
  priority: Priority,
  game: Game,
  rating?: number,
): Promise<Explanation | null> {
  const request = { game, rating, milliseconds: SEARCH_MILLISECONDS, judged: true };
  return (await run({ owner: `search ${tab}`, priority, op: 'search', request }, tab)).explanation;
}

const questionOf = ({ start, moves }: Game, rating: number): string =>
  `${rating} ${start} ${moves}`;

export async function suggest(tab: number, game: Game): Promise<Explanation | null> {
  const [grant, { rating }] = await Promise.all([grantOf(tab).get(), settings.get()]);
  const isAllowed = async (): Promise<boolean> =>
    grant !== null && !prohibition(await fairPlay.get(), grant.fen, Date.now());
  if (!grant || questionOf(grant.game, rating) !== questionOf(game, rating) || !(await isAllowed()))
    return null;
  const ready = prepared.get(tab);
  const isReady = ready?.question === questionOf(game, rating);
  const explanation = isReady
    ? ready.explanation
    : await search(tab, grant.priority, game, rating).catch(() => null);
  // A game against a person may have begun during the search.
  return (await isAllowed()) ? explanation : null;
}

/** While the computer thinks: guesses its reply and prepares for it, and judges the user's move. */
export async function useWait(tab: number, game: Game): Promise<void> {
  const prepare = async (): Promise<void> => {
    const [reply, { rating }] = await Promise.all([
      search(tab, 'speculative', game),
      settings.get(),
    ]);
    if (!reply || (await fairPlay.get()).locks.length > 0 || (await grantOf(tab).get())) return;
    const next = { ...game, moves: [...game.moves, reply.move] };
    prepared.set(tab, {
      question: questionOf(next, rating),
      explanation: await search(tab, 'speculative', next, rating),
    });
  };
  const verify = async (uci: string | undefined): Promise<void> => {
    if (uci === undefined) return;
    const request = { game: { ...game, moves: game.moves.slice(0, -1) }, uci };
    const { fen, san, label, caption } = await run(
      { owner: `verdict ${tab}`, priority: 'verification', op: 'judge', request },
      tab,
    );
    if (prohibition(await fairPlay.get(), fen, Date.now())) return;
    await lastVerdictOf(tab).set(`Your ${moveNumber(fen)} ${san}: ${label}. ${caption}`);
  };
  await Promise.allSettled([prepare(), verify(game.moves.at(-1))]);
}
