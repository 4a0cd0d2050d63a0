/** The layout of every view that has a board: the board and what is under it, and a panel beside. */

import type { ComponentChildren, JSX } from 'preact';
import { useRef } from 'preact/hooks';
import type { Score, Side } from '../../../shared/src/protocol';
import { scoreText } from '../../../shared/src/words';

interface Props {
  bar?: ComponentChildren;
  board: ComponentChildren;
  under: ComponentChildren;
  children: ComponentChildren;
}

export function Table({ bar, board, under, children }: Props): JSX.Element {
  return (
    <div class="table">
      <div class="stage">
        {bar ?? <div />}
        {board}
        <div class="under">{under}</div>
      </div>
      <div class="panel">{children}</div>
    </div>
  );
}

export interface Standing {
  score: Score;
  winPercent: number;
}

const FINAL_SHARES: Record<string, number> = { '1-0': 100, '0-1': 0, '1/2-1/2': 50 };

/** While there is no score it keeps its height, so as not to flicker, but is dimmed and has no number. */
export function EvalBar(props: {
  standing?: Standing | null;
  result?: string | null;
  orientation: Side;
}): JSX.Element {
  const { standing, result } = props;
  const share = useRef(50);
  share.current = FINAL_SHARES[result ?? ''] ?? standing?.winPercent ?? share.current;
  const text = result?.replace('1/2-1/2', '½') ?? (standing ? scoreText(standing.score) : '');
  const classes = [
    'eval-bar',
    props.orientation,
    text ? '' : 'waiting',
    share.current < 50 ? 'behind' : 'ahead',
  ];
  return (
    <div
      class={classes.join(' ')}
      role="img"
      aria-label={`Evaluation for White: ${text || 'none yet'}`}
    >
      <div style={{ height: `${share.current}%` }} />
      <span>{text.replace(/(\.\d)\d$/, '$1').replace(/(\d\d)\.\d$|^.(0\.0)$/, '$1$2')}</span>
    </div>
  );
}
