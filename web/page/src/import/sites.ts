/** A player's latest games from Lichess or Chess.com, one request at a time, as both ask. */

import { decode, readAtMost } from './files';

export const SITES = ['Lichess', 'Chess.com'] as const;
export type Site = (typeof SITES)[number];

export const MOST_GAMES = 300;
const MOST_MONTHS = 36;
const PAUSE_MILLISECONDS = 60_000;
const USER_NAME = /^[\w-]{2,30}$/;

const notBefore = new Map<Site, number>();

/** Yields PGN, newest games first. */
export async function* gamesOf(
  site: Site,
  typedName: string,
  signal: AbortSignal,
): AsyncGenerator<string> {
  const name = typedName.trim().replace(/^@/, '').toLowerCase();
  if (!USER_NAME.test(name)) throw new Error('a user name has 2 to 30 letters, digits, - or _');
  const get = (url: string): Promise<string> => request(site, name, url, signal);
  if (site === 'Lichess') {
    const speeds = 'ultraBullet,bullet,blitz,rapid,classical,correspondence,chess960';
    yield await get(
      `https://lichess.org/api/games/user/${name}?max=${MOST_GAMES}&perfType=${speeds}&clocks=true`,
    );
    return;
  }
  const base = `https://api.chess.com/pub/player/${name}/games`;
  const archives = listIn<unknown>(await get(`${base}/archives`), 'archives');
  // Only the month is taken from the answer, so that it cannot send the page anywhere else.
  const months = archives.flatMap((url) => /\d{4}\/\d\d$/.exec(String(url)) ?? []);
  let wanted = MOST_GAMES;
  for (const month of months.sort().reverse().slice(0, MOST_MONTHS)) {
    const games = listIn<{ pgn?: string; rules?: string }>(await get(`${base}/${month}`), 'games');
    const usable = games.filter(
      ({ pgn, rules }) => pgn && ['chess', 'chess960'].includes(rules ?? 'chess'),
    );
    yield usable
      .slice(-wanted)
      .map(({ pgn }) => pgn)
      .join('\n\n');
    if ((wanted -= usable.length) <= 0) return;
  }
}

function listIn<T>(json: string, field: string): T[] {
  try {
    return [...JSON.parse(json)[field]].filter(Boolean) as T[];
  } catch {
    throw new Error('Chess.com sent an answer that cannot be read');
  }
}

async function request(
  site: Site,
  name: string,
  url: string,
  signal: AbortSignal,
): Promise<string> {
  const tooSoon = new Error(`${site} asks for a pause; try again in a minute`);
  if (Date.now() < (notBefore.get(site) ?? 0)) throw tooSoon;
  const unreachable = (): never => {
    signal.throwIfAborted();
    throw new Error(`${site} cannot be reached; check the name and the connection`);
  };
  const response = await fetch(url, { signal, credentials: 'omit' }).catch(unreachable);
  if (response.status === 429) {
    notBefore.set(site, Date.now() + PAUSE_MILLISECONDS);
    throw tooSoon;
  }
  if (response.status === 404) throw new Error(`${site} has no player named "${name}"`);
  if (!response.ok) throw new Error(`${site} answered with status ${response.status}`);
  return response.body ? decode(await readAtMost(response.body)) : '';
}
