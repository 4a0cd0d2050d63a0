/** Small forms. A fault is shown next to its field, and what was typed stays. */

import type { ComponentChildren, JSX } from 'preact';
import { useId, useState } from 'preact/hooks';
import { messageOf, type Rules } from '../../../shared/src/engine';
import type { Game, Move } from '../../../shared/src/protocol';

export interface Attempt {
  error: string;
  /** Runs some work, and keeps its fault. */
  run(work: () => unknown): void;
  /** Ties a field to its message. */
  field: { 'aria-invalid': boolean; 'aria-describedby': string };
  message: JSX.Element;
}

export function useAttempt(): Attempt {
  const [error, setError] = useState('');
  const id = useId();
  const attempt = async (work: () => unknown): Promise<void> => {
    setError('');
    await work();
  };
  return {
    error,
    run: (work) => void attempt(work).catch((cause: unknown) => setError(messageOf(cause))),
    field: { 'aria-invalid': error !== '', 'aria-describedby': id },
    message: (
      <p id={id} class="error" role="alert">
        {error}
      </p>
    ),
  };
}

export function Form(props: {
  class?: string;
  onSubmit(): void;
  children: ComponentChildren;
}): JSX.Element {
  const submit = (event: Event): void => {
    event.preventDefault();
    props.onSubmit();
  };
  return (
    <form class={props.class} onSubmit={submit}>
      {props.children}
    </form>
  );
}

export function MoveField(props: {
  rules: Rules;
  game: Game;
  refusal?: string;
  onMove(move: Move): void;
}): JSX.Element {
  const [text, setText] = useState('');
  const attempt = useAttempt();
  const submit = (): void => {
    if (props.refusal) throw new Error(props.refusal);
    props.onMove(props.rules('parseMove', { game: props.game, text: text.trim() }));
    setText('');
  };
  return (
    <Form class="move-field" onSubmit={() => text.trim() && attempt.run(submit)}>
      <input
        aria-label="Type a move"
        placeholder="Type a move: Nf3"
        value={text}
        maxLength={20}
        enterkeyhint="go"
        {...VERBATIM}
        {...attempt.field}
        onInput={(event) => setText(event.currentTarget.value)}
      />
      {attempt.message}
    </Form>
  );
}

/** Keeps a phone from correcting notation. */
export const VERBATIM = {
  autocomplete: 'off',
  autocapitalize: 'off',
  autocorrect: 'off',
  spellcheck: false,
} as const;

export function Select<T extends string | number>(props: {
  label: string;
  value: T;
  choices: readonly T[];
  name?(choice: NoInfer<T>): string;
  onChange(choice: NoInfer<T>): void;
}): JSX.Element {
  const id = useId();
  return (
    <div class="field">
      <label for={id}>{props.label}</label>
      <select
        id={id}
        value={props.value}
        onChange={(event) =>
          props.onChange(props.choices[event.currentTarget.selectedIndex] ?? props.value)
        }
      >
        {props.choices.map((choice) => (
          <option key={choice} value={choice}>
            {props.name?.(choice) ?? choice}
          </option>
        ))}
      </select>
    </div>
  );
}

export function Switch(props: {
  label: string;
  isOn: boolean;
  onChange(isOn: boolean): void;
}): JSX.Element {
  return (
    <label class="switch">
      <input
        type="checkbox"
        checked={props.isOn}
        onChange={(event) => props.onChange(event.currentTarget.checked)}
      />
      {props.label}
    </label>
  );
}

export function FileButton(props: { label: string; onFile(file: File): void }): JSX.Element {
  const take = ({ currentTarget: input }: { currentTarget: HTMLInputElement }): void => {
    const file = input.files?.[0];
    if (file) props.onFile(file);
    // The same file can then be chosen again.
    input.value = '';
  };
  return (
    <label class="button">
      {props.label}
      <input type="file" class="unseen" onChange={take} />
    </label>
  );
}

/** A part that folds away. Its contents exist only while it is open. */
export function Fold(props: {
  title: string;
  isOpen?: boolean;
  children: ComponentChildren;
}): JSX.Element {
  const [isOpen, setOpen] = useState(props.isOpen ?? false);
  return (
    <details class="card" open={isOpen} onToggle={(event) => setOpen(event.currentTarget.open)}>
      <summary>{props.title}</summary>
      {isOpen && <div class="stack">{props.children}</div>}
    </details>
  );
}
