/** What to draw on a board for an explanation. */

import type { Explanation } from './protocol';

export interface Arrow {
  from: string;
  /** With none, a ring round `from`. */
  to?: string;
  kind: 'best' | 'other' | 'threat' | 'motif';
}

/** In these the first square's man bears on the others. */
const AIMED = ['forks', 'pins', 'skewers', 'uncovers', 'attacks', 'mates', 'matesOnBackRank'];

export function arrowOf(uci: string, kind: Arrow['kind']): Arrow {
  return { from: uci.slice(0, 2), to: uci.slice(2, 4), kind };
}

/** The motif of one move of a line. A later move's would point at squares that are still empty. */
export function motifArrows(
  explanation: Explanation,
  line: 'line' | 'better',
  ply: number,
): Arrow[] {
  const claims = explanation.claims.filter((it) => it.line === line && it.ply === ply && it.motif);
  return claims.flatMap(({ kind, squares: [from, ...targets] }): Arrow[] => {
    if (from === undefined) return [];
    if (!AIMED.includes(kind)) return [{ from, kind: 'motif' }];
    return targets.map((to) => ({ from, to, kind: 'motif' }));
  });
}

/** For the board on which the move is yet to be made. */
export function suggestionArrows(explanation: Explanation): Arrow[] {
  return [arrowOf(explanation.move, 'best'), ...motifArrows(explanation, 'line', 0)];
}

/** For the board just after the move. */
export function verdictArrows(explanation: Explanation): Arrow[] {
  const [reply, better] = [explanation.line[1], explanation.better?.[0]];
  if (explanation.stance === 'allows' && reply) {
    return [arrowOf(reply, 'threat'), ...motifArrows(explanation, 'line', 1)];
  }
  if (better) return [arrowOf(better, 'best'), ...motifArrows(explanation, 'better', 0)];
  return motifArrows(explanation, 'line', 0);
}
