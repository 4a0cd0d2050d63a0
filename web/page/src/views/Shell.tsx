/** The frame around every view. */

import type { JSX } from 'preact';
import { useEffect } from 'preact/hooks';
import { messageOf } from '../../../shared/src/engine';
import { readText } from '../import/files';
import { type App, type View, VIEWS } from '../state/app';
import { Analyse } from './Analyse';
import { HowItWorks } from './HowItWorks';
import { Library } from './Library';
import { Play } from './Play';
import { Practise } from './Practise';
import { Review } from './Review';

const PAGES: Record<View, [string, (props: { app: App }) => JSX.Element]> = {
  play: ['Play', Play],
  analyse: ['Analyse', Analyse],
  review: ['Review', Review],
  library: ['Library', Library],
  how: ['How it works', HowItWorks],
  practise: ['Practise', Practise],
};

export function Shell({ app }: { app: App }): JSX.Element {
  const view = app.view.value;
  const [title, Page] = PAGES[view];
  useEffect(() => void (document.title = `${title} · Gerenuk`), [title]);
  useEffect(() => {
    addEventListener('dragover', (event) => event.preventDefault());
    addEventListener('drop', (event) => {
      const file = event.dataTransfer?.files[0];
      if (!file) return;
      event.preventDefault();
      drop(app, file).catch((cause: unknown) => app.warn(messageOf(cause)));
    });
  }, []);
  return (
    <>
      <header>
        <h1>Gerenuk</h1>
        <nav aria-label="Views">
          {VIEWS.map((name) => (
            <a
              key={name}
              href={`#${name}`}
              aria-current={name === view ? 'page' : undefined}
              onClick={() => app.show(name)}
            >
              {PAGES[name][0]}
            </a>
          ))}
        </nav>
      </header>
      <main>
        <Warning app={app} />
        {app.lock.value ? (
          <p class="card page" role="alert">
            {app.lock}
          </p>
        ) : (
          <Page app={app} />
        )}
        <div class="unseen" role="status">
          {app.announcement}
        </div>
      </main>
    </>
  );
}

async function drop(app: App, file: File): Promise<void> {
  if (app.view.value === 'library') return app.imports.fromFile(file);
  await app.open(await readText(file), app.view.value === 'review' ? 'review' : 'analyse');
}

function Warning({ app }: { app: App }): JSX.Element | null {
  if (!app.warning.value) return null;
  return (
    <div class="card warning" role="alert">
      <p>{app.warning.value}</p>
      <button onClick={() => app.warn('')}>Dismiss</button>
    </div>
  );
}
