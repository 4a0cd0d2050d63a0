/** The client of `gerenuk-sync`. Only finished games are sent, and only while sync is on. */

import type { Account, Library } from './library';
import type { CataloguedGame, Review } from './protocol';

export class Refused extends Error {
  constructor(
    message: string,
    readonly status: number,
  ) {
    super(message);
  }
}

interface Change {
  id: string;
  revision: number;
  pgn: string | null;
  review: Review | null;
}

const TIMEOUT_MILLISECONDS = 60_000;
/** The server will never take these, so they leave the queue. */
const HOPELESS = [400, 404, 413, 422];

/** Throws unless a password would be safe on its way there. */
export function serverAt(text: string): URL {
  const address = /^\w+:\/\//.test(text.trim()) ? text.trim() : `https://${text.trim()}`;
  let url: URL;
  try {
    url = new URL(address);
  } catch {
    throw new Error('the server must be an address, such as https://sync.example.org');
  }
  if (
    url.protocol !== 'https:' &&
    !(url.protocol === 'http:' && ['localhost', '127.0.0.1'].includes(url.hostname))
  ) {
    throw new Error('the server must use https, unless it is on this device');
  }
  return new URL(url.pathname.replace(/\/?$/, '/'), url.origin);
}

export async function call(
  { server, token }: { server: string; token?: string },
  route: string,
  body?: object,
): Promise<Response> {
  const [method, path = ''] = route.split(' /');
  const response = await fetch(new URL(path, server), {
    method,
    headers: {
      ...(token && { authorization: `Bearer ${token}` }),
      ...(body && { 'content-type': 'application/json' }),
    },
    body: body && JSON.stringify(body),
    credentials: 'omit',
    redirect: 'error',
    signal: AbortSignal.timeout(TIMEOUT_MILLISECONDS),
  }).catch(() => {
    throw new Error('the server cannot be reached');
  });
  if (response.ok) return response;
  const answer = (await response.json().catch(() => null)) as { error?: unknown } | null;
  // Only the server's own refusal says anything about the request. A proxy's does not.
  if (typeof answer?.error === 'string') throw new Refused(answer.error, response.status);
  throw new Error(`the server answered with status ${response.status}`);
}

/** Signs in with sync off. */
export async function signIn(
  library: Library,
  server: URL,
  name: string,
  password: string,
  isNew: boolean,
): Promise<void> {
  const response = await call(
    { server: server.href },
    isNew ? 'POST /accounts' : 'POST /sessions',
    { name, password },
  );
  const { token, session } = (await response.json()) as Pick<Account, 'token' | 'session'>;
  await library.link({ server: server.href, name, token, session, isOn: false, revision: 0 });
}

/** Takes the server's changes and then sends the library's. It says whether the library changed. */
export function synchronise(
  library: Library,
  summarise: (pgn: string) => Promise<CataloguedGame>,
): Promise<boolean> {
  const work = async (): Promise<boolean> => {
    const hasChanged = await pull(library, summarise);
    await push(library);
    return hasChanged;
  };
  // Two tabs must not do it at once. A page on plain HTTP has no locks.
  return navigator.locks ? navigator.locks.request('gerenuk-sync', work) : work();
}

async function whileOn(library: Library): Promise<Account | undefined> {
  const account = await library.account();
  return account?.isOn ? account : undefined;
}

async function pull(
  library: Library,
  summarise: (pgn: string) => Promise<CataloguedGame>,
): Promise<boolean> {
  let hasChanged = false;
  for (let account; (account = await whileOn(library)); hasChanged = true) {
    const changes = (await (
      await call(account, `GET /changes?since=${account.revision}`)
    ).json()) as Change[];
    const last = changes.at(-1);
    if (!last || !(last.revision > account.revision)) break;
    for (const { id, pgn, review } of changes) {
      const game = pgn === null ? null : await summarise(pgn);
      await library.receive(id, game, Array.isArray(review?.moves) ? review : undefined);
    }
    await library.changeAccount({ revision: last.revision });
  }
  return hasChanged;
}

async function push(library: Library): Promise<void> {
  let refusal: Refused | undefined;
  for (const { id, stamp, isDeletion } of await library.outbox()) {
    const [account, pgn, review] = await Promise.all([
      whileOn(library),
      library.pgn(id),
      library.review(id),
    ]);
    if (!account) return;
    try {
      if (isDeletion) await call(account, `DELETE /games/${id}`);
      else if (pgn !== undefined) await call(account, `PUT /games/${id}`, { pgn, review });
    } catch (cause) {
      if (!(cause instanceof Refused) || !HOPELESS.includes(cause.status)) throw cause;
      if (!isDeletion) refusal = cause;
    }
    await library.acknowledge(id, stamp);
  }
  if (refusal) throw new Error(`a game stays on this device only: ${refusal.message}`);
}
