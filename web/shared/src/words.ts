/** Scores, labels and moves as text. */

import type { Label, Score, Side } from './protocol';

export const SIGNS: Partial<Record<Label, string>> = {
  great: '!',
  inaccuracy: '?!',
  mistake: '?',
  blunder: '??',
};

/** The coach's presets, by the rating of the people that each imitates. */
export const LEVELS = [600, 900, 1200, 1500, 1800, 2100, 2400, 2700, 3000];

const PIECES: Record<string, string> = {
  K: 'king',
  Q: 'queen',
  R: 'rook',
  B: 'bishop',
  N: 'knight',
};

export function capital(text: string): string {
  return text.charAt(0).toUpperCase() + text.slice(1);
}

export function levelName(rating: number): string {
  const number = LEVELS.indexOf(rating) + 1;
  return number === LEVELS.length ? `${number}: full strength` : `${number}: like ${rating}`;
}

export function scoreText(score: Score): string {
  if ('mate' in score) return `#${score.mate}`.replace('-', '−');
  return (score.cp < 0 ? '−' : '+') + (Math.abs(score.cp) / 100).toFixed(2);
}

export function countText(count: number): string {
  return count.toLocaleString('en', { notation: 'compact', maximumSignificantDigits: 3 });
}

export function plural(count: number, noun: string): string {
  return `${count.toLocaleString('en')} ${noun}${count === 1 ? '' : 's'}`;
}

/** "backRankMate" as "Back rank mate". */
export function motifName(motif: string): string {
  return capital(motif.replace(/[A-Z]/g, (letter) => ` ${letter.toLowerCase()}`));
}

/** A move for a screen reader: "White: knight takes f3, check". */
export function spoken(side: Side, san: string): string {
  const words = san
    .replace('O-O-O', 'castles queenside')
    .replace('O-O', 'castles kingside')
    .replace(/([a-h1-8]?)x/, '$1 takes ')
    .replace('=', ' promotes to ')
    .replace(/[KQRBN]/g, (letter) => `${PIECES[letter]} `)
    .replace('+', ', check')
    .replace('#', ', checkmate');
  return `${capital(side)}: ${words.replace(/ +/g, ' ').replace(' ,', ',').trim()}`;
}
