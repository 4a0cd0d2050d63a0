import type { JSX } from 'preact';
import { useState } from 'preact/hooks';
import type { Account } from '../../../shared/src/library';
import { call } from '../../../shared/src/sync';
import { offer } from '../import/files';
import type { Sync } from '../state/sync';
import { Form, Switch, useAttempt, VERBATIM } from './forms';

export function SyncForm({ sync }: { sync: Sync }): JSX.Element {
  const account = sync.account.value;
  return account ? <SignedIn sync={sync} account={account} /> : <SignedOut sync={sync} />;
}

function SignedOut({ sync }: { sync: Sync }): JSX.Element {
  const [fields, setFields] = useState({ Server: '', Name: '', Password: '' });
  const attempt = useAttempt();
  const submit = (isNew: boolean): void =>
    attempt.run(() => sync.signIn(fields.Server, fields.Name, fields.Password, isNew));
  return (
    <Form class="stack" onSubmit={() => submit(false)}>
      <p class="faint">
        A gerenuk-sync server, which anyone can host, keeps your finished games and their reviews
        the same on your devices.
      </p>
      {Object.entries(fields).map(([label, value]) => (
        <label key={label} class="field">
          <span>{label}</span>
          <input
            {...(label === 'Password' ? { type: 'password' } : VERBATIM)}
            value={value}
            {...attempt.field}
            onInput={(event: { currentTarget: HTMLInputElement }) =>
              setFields({ ...fields, [label]: event.currentTarget.value })
            }
          />
        </label>
      ))}
      {attempt.message}
      <div class="row">
        <button>Sign in</button>
        <button type="button" onClick={() => submit(true)}>
          Make an account
        </button>
      </div>
    </Form>
  );
}

function SignedIn({ sync, account }: { sync: Sync; account: Account }): JSX.Element {
  const [isSure, setSure] = useState(false);
  const attempt = useAttempt();
  const actions: Record<string, () => unknown> = {
    'Sync now': () => sync.run(),
    'Export the account': async () =>
      offer('account.ndjson', await (await call(account, 'GET /export')).blob()),
    'Sign out': () => sync.signOut(account),
    'Sign out other devices': () => sync.signOutElsewhere(account),
  };
  return (
    <>
      <p>
        {account.name} at {new URL(account.server).host}
      </p>
      <Switch
        label="Sync finished games and reviews"
        isOn={account.isOn}
        onChange={(isOn) => attempt.run(() => sync.turn(isOn))}
      />
      <p class="faint sync-status" role="status">
        {sync.status}
      </p>
      <div class="row">
        {Object.entries(actions).map(([name, act]) => (
          <button key={name} onClick={() => attempt.run(act)}>
            {name}
          </button>
        ))}
        <button
          onBlur={() => setSure(false)}
          onClick={() => (isSure ? attempt.run(() => sync.deleteAccount(account)) : setSure(true))}
        >
          {isSure ? 'Really delete it?' : 'Delete the account'}
        </button>
      </div>
      {attempt.message}
    </>
  );
}
