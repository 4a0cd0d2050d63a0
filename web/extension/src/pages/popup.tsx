/** The popup, which is also the options page. */

import { signal } from '@preact/signals';
import { type JSX, render } from 'preact';
import { Select, Switch } from '../../../page/src/parts/forms';
import { levelName, LEVELS } from '../../../shared/src/words';
import { type FairPlay, lockNotice } from '../core/fairplay';
import { fairPlay, lastVerdictOf, settings, type Settings, statusOf } from '../storage';

const [status, verdict] = [signal(''), signal('')];
const state = signal<FairPlay>({ locks: [], guards: [] });
const chosen = signal<Settings | null>(null);

function Popup(): JSX.Element {
  const [lock] = state.value.locks;
  return (
    <main class="popup stack">
      <h1>Gerenuk</h1>
      {lock ? (
        <div class="card stack warning" role="status">
          <p>{lockNotice(state.value)}</p>
          <button onClick={() => void chrome.tabs.update(lock.tab, { active: true })}>
            Go to that tab
          </button>
        </div>
      ) : (
        <div class="card stack" role="status">
          <p>{status.value || 'This tab is not on Lichess, Chess.com or World Chess.'}</p>
          {verdict.value && <p class="faint">{verdict}</p>}
        </div>
      )}
      {chosen.value && <Options now={chosen.value} />}
      <div class="row">
        <a class="button" href="page.html#library" target="_blank">
          Library and sync
        </a>
        <a class="button" href="page.html#analyse" target="_blank">
          Analyse
        </a>
      </div>
      <p class="faint">
        It never helps in a game against a person. That it works on a site does not mean that the
        site permits it.
      </p>
    </main>
  );
}

function Options({ now }: { now: Settings }): JSX.Element {
  const change = (part: Partial<Settings>): void =>
    void settings.set((chosen.value = { ...now, ...part }));
  return (
    <div class="card stack">
      <Select
        label="Level of the suggestions"
        value={now.rating}
        choices={LEVELS}
        name={levelName}
        onChange={(rating) => change({ rating })}
      />
      <div class="pairs">
        <Switch label="Arrow" isOn={now.arrow} onChange={(arrow) => change({ arrow })} />
        <Switch label="Caption" isOn={now.caption} onChange={(caption) => change({ caption })} />
      </div>
      <Switch
        label="Sentence first, the move on request"
        isOn={now.sentenceFirst}
        onChange={(sentenceFirst) => change({ sentenceFirst })}
      />
    </div>
  );
}

async function main(): Promise<void> {
  const [{ id = -1 } = {}] = await chrome.tabs.query({ active: true, currentWindow: true });
  await Promise.all([
    statusOf(id).watch((text) => (status.value = text)),
    lastVerdictOf(id).watch((text) => (verdict.value = text)),
    fairPlay.watch((value) => (state.value = value)),
    settings.watch((value) => (chosen.value = value)),
  ]);
  render(<Popup />, document.getElementById('app') as HTMLElement);
}

void main();
