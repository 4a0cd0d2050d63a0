import type { JSX } from 'preact';
import { useEffect, useMemo, useState } from 'preact/hooks';
import type { Entry } from '../../../shared/src/library';
import { motifName, plural } from '../../../shared/src/words';
import { download } from '../import/files';
import { MOST_GAMES, type Site, SITES } from '../import/sites';
import { FileButton, Fold, Form, Select, useAttempt, VERBATIM } from '../parts/forms';
import { SyncForm } from '../parts/SyncForm';
import type { App } from '../state/app';
import { habitsOf, newestFirst, reviewedPlayers, search } from '../state/habits';

const ROWS = 30;
/** "Review these" takes no more than this many games at a time. */
const BATCH = 20;

export function Library({ app }: { app: App }): JSX.Element {
  // Another tab may have changed it.
  useEffect(() => void app.shelf.refresh(), []);
  const stored = app.shelf.entries.value;
  const entries = useMemo(() => newestFirst(stored ?? []), [stored]);
  return (
    <div class="library">
      {stored ? <Games app={app} entries={entries} /> : <p class="card faint">Opening…</p>}
      <div class="stack">
        <Import app={app} />
        <Habits app={app} entries={entries} />
        <Fold title="Sync">
          <SyncForm sync={app.sync} />
        </Fold>
      </div>
    </div>
  );
}

function Games({ app, entries }: { app: App; entries: Entry[] }): JSX.Element {
  const [query, setQuery] = useState('');
  const [shown, setShown] = useState(ROWS);
  const [left, setLeft] = useState(0);
  const attempt = useAttempt();
  const found = useMemo(() => search(entries, query), [entries, query]);
  const unreviewed = found.filter((entry) => !entry.lessons && entry.plies > 0).slice(0, BATCH);
  const reviewAll = async (): Promise<void> => {
    try {
      for (const [done, { id }] of unreviewed.entries()) {
        setLeft(unreviewed.length - done);
        const pgn = await app.shelf.pgn(id);
        if (app.lock.value) return;
        if (pgn && !(await app.shelf.save(pgn, await app.services.coach.ask('review', { pgn }))))
          return;
      }
    } finally {
      setLeft(0);
    }
  };
  return (
    <div class="card stack">
      <div class="row controls">
        <input
          type="search"
          aria-label="Search the library"
          placeholder="Search players, openings, dates"
          value={query}
          onInput={(event) => setQuery(event.currentTarget.value)}
        />
        <button
          disabled={unreviewed.length === 0 || left > 0}
          onClick={() => attempt.run(reviewAll)}
        >
          {left > 0 ? `Reviewing: ${left} left` : `Review the next ${unreviewed.length || 'games'}`}
        </button>
        <button
          disabled={entries.length === 0}
          onClick={() => attempt.run(async () => download('library.pgn', await app.shelf.allPgn()))}
        >
          Export all
        </button>
      </div>
      {attempt.message}
      {app.shelf.fault.value && (
        <p class="error" role="alert">
          {app.shelf.fault}
        </p>
      )}
      <h2>
        {query && `${found.length.toLocaleString('en')} of `}
        {plural(entries.length, 'game')}
      </h2>
      {entries.length === 0 && (
        <p class="faint">Games that you finish, review or import are kept here, in this browser.</p>
      )}
      <ul class="games">
        {found.slice(0, shown).map((entry) => (
          <Row
            key={entry.id}
            app={app}
            entry={entry}
            onDelete={() => attempt.run(() => app.shelf.delete(entry.id))}
          />
        ))}
      </ul>
      {found.length > shown && (
        <button onClick={() => setShown(shown + 3 * ROWS)}>Show more</button>
      )}
    </div>
  );
}

function Row({ app, entry, onDelete }: { app: App; entry: Entry; onDelete(): void }): JSX.Element {
  const [isSure, setSure] = useState(false);
  const { accuracy } = entry;
  const facts = [
    entry.date.replaceAll('.??', ''),
    entry.opening,
    plural(Math.ceil(entry.plies / 2), 'move'),
  ];
  if (accuracy?.white && accuracy.black)
    facts.push(`accuracy ${Math.round(accuracy.white)}% and ${Math.round(accuracy.black)}%`);
  return (
    <li>
      <button
        class="game"
        onClick={() =>
          void app.shelf
            .pgn(entry.id)
            .then((pgn) => app.open(pgn, entry.plies > 0 ? 'review' : 'analyse'))
        }
      >
        <strong>
          {entry.white || 'White'} – {entry.black || 'Black'}
        </strong>{' '}
        {entry.result.replace('1/2-1/2', '½-½')}
        <span class="faint">{facts.filter(Boolean).join(' · ')}</span>
      </button>
      <button
        class="quiet"
        onBlur={() => setSure(false)}
        onClick={() => (isSure ? onDelete() : setSure(true))}
      >
        {isSure ? 'Really?' : 'Delete'}
      </button>
    </li>
  );
}

function Import({ app }: { app: App }): JSX.Element {
  const { imports } = app;
  const [site, setSite] = useState<Site>('Lichess');
  const [name, setName] = useState('');
  const attempt = useAttempt();
  const [tally, running] = [imports.tally.value, imports.running.value];
  const counts = tally && [
    `${plural(tally.added, 'game')} added`,
    tally.duplicates > 0 && `${tally.duplicates.toLocaleString('en')} here already`,
    tally.broken > 0 && `${tally.broken} unreadable`,
  ];
  return (
    <Form class="card stack" onSubmit={() => attempt.run(() => imports.fromSite(site, name))}>
      <h2>Import</h2>
      <div class="pairs">
        <Select label="Site" value={site} choices={SITES} onChange={setSite} />
        <label class="field">
          <span>User name</span>
          <input
            value={name}
            {...VERBATIM}
            {...attempt.field}
            onInput={(event) => setName(event.currentTarget.value)}
          />
        </label>
      </div>
      <div class="row">
        <button>Fetch the latest {MOST_GAMES}</button>
        <FileButton
          label="Import a PGN file"
          onFile={(file) => attempt.run(() => imports.fromFile(file))}
        />
      </div>
      {attempt.message}
      {running && (
        <div class="row controls">
          <progress aria-label="Importing" />
          <button type="button" onClick={() => running.abort()}>
            Stop
          </button>
        </div>
      )}
      <p class="note" role="status">
        {counts && `${counts.filter(Boolean).join(', ')}${running ? '…' : '.'}`}
      </p>
      {tally?.errors.map((error) => (
        <p key={error} class="error">
          {error}
        </p>
      ))}
    </Form>
  );
}

function Habits({ app, entries }: { app: App; entries: Entry[] }): JSX.Element {
  const players = useMemo(() => reviewedPlayers(entries), [entries]);
  const [chosen, choose] = useState<string>();
  const player = chosen ?? players[0];
  const habits = player === undefined ? [] : habitsOf(entries, player);
  return (
    <div class="card stack">
      <h2>Recurring mistakes</h2>
      {player !== undefined && (
        <Select
          label="Player"
          value={player}
          choices={players}
          name={(name) => name || 'Unnamed'}
          onChange={choose}
        />
      )}
      {habits.length === 0 ? (
        <p class="faint">The tactics behind the mistakes in reviewed games are counted here.</p>
      ) : (
        <table class="figures">
          <thead>
            <tr>
              <td />
              <th scope="col">Missed</th>
              <th scope="col">Allowed</th>
              <td />
            </tr>
          </thead>
          <tbody>
            {habits.map(({ motif, missed, allowed, lessons }) => (
              <tr key={motif}>
                <th scope="row">{motifName(motif)}</th>
                <td>{missed}</td>
                <td>{allowed}</td>
                <td>
                  <button
                    aria-label={`Practise: ${motifName(motif)}`}
                    onClick={() => app.practise(lessons)}
                  >
                    Practise
                  </button>
                </td>
              </tr>
            ))}
          </tbody>
        </table>
      )}
    </div>
  );
}
