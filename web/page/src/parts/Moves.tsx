/** A game's moves: the main line in two columns, with comments and variations between its rows. */

import type { JSX } from 'preact';
import { useLayoutEffect, useRef } from 'preact/hooks';
import type { Tree, Verdict } from '../../../shared/src/protocol';
import { childrenOf, lineFrom, moveNumber, nodeAt, ROOT, turnOf } from '../../../shared/src/tree';
import { SIGNS } from '../../../shared/src/words';

interface Props {
  tree: Tree;
  at: number;
  verdicts?: Map<number, Verdict>;
  onPick?(id: number): void;
}

const GLYPHS = ['', '!', '?', '!!', '??', '!?', '?!'];

export function Moves(props: Props): JSX.Element {
  const { tree, at } = props;
  const list = useRef<HTMLDivElement>(null);
  useLayoutEffect(() => {
    const [box, move] = [list.current, list.current?.querySelector<HTMLElement>('[aria-current]')];
    // Not scrollIntoView, which would also scroll the page on a phone.
    if (box) box.scrollTop = (move?.offsetTop ?? 0) - box.clientHeight / 2;
  }, [at, tree]);

  const cells: JSX.Element[] = [];
  let isRowOpen = false;
  const aside = (key: string, parts: (JSX.Element | false)[]): void => {
    if (!parts.some(Boolean)) return;
    cells.push(
      <div key={key} class="aside">
        {parts}
      </div>,
    );
    isRowOpen = false;
  };
  aside('preface', [remarks(nodeAt(tree, ROOT).comments)]);
  for (const id of lineFrom(tree, ROOT)) {
    const before = nodeAt(tree, nodeAt(tree, id).parent).fen;
    if (turnOf(before) === 'white' || !isRowOpen)
      cells.push(
        <span key={`n${id}`} class="number">
          {parseInt(moveNumber(before))}
        </span>,
      );
    cells.push(<MoveButton key={id} {...props} id={id} column={turnOf(before)} />);
    isRowOpen = true;
    aside(`a${id}`, [remarks(nodeAt(tree, id).comments), ...variations(props, id)]);
  }
  return (
    <div class="card scroller moves" ref={list} tabIndex={0} role="group" aria-label="Moves">
      {cells.length > 0 ? cells : <p class="aside faint">No moves yet.</p>}
    </div>
  );
}

/** Comments, less the commands such as [%clk 0:03:00] that programs leave in them. */
function remarks(comments: string[]): JSX.Element | false {
  const text = comments
    .join(' ')
    .replace(/\[%[^\][]*\]/g, '')
    .trim();
  return text !== '' && <span class="remark">{text} </span>;
}

function variations(props: Props, id: number): JSX.Element[] {
  const [first, ...others] = childrenOf(props.tree, nodeAt(props.tree, id).parent);
  return first === id ? others.map((other) => <Variation key={other} {...props} id={other} />) : [];
}

function Variation(props: Props & { id: number }): JSX.Element {
  const { tree } = props;
  let needsNumber = true;
  const parts = [props.id, ...lineFrom(tree, props.id)].map((id) => {
    const { parent, preface, comments } = nodeAt(tree, id);
    const before = nodeAt(tree, parent).fen;
    const number = needsNumber || turnOf(before) === 'white' ? `${moveNumber(before)}\u00a0` : '';
    const after = [remarks(comments), ...variations(props, id)];
    needsNumber = after.some(Boolean);
    return [
      remarks(preface),
      <MoveButton key={id} {...props} id={id} number={number} />,
      ' ',
      after,
    ];
  });
  return <div class="variation">{parts}</div>;
}

function MoveButton(props: Props & { id: number; column?: string; number?: string }): JSX.Element {
  const { id, onPick } = props;
  const [{ san, nags }, label] = [nodeAt(props.tree, id), props.verdicts?.get(id)?.label];
  const sign = (label && SIGNS[label]) ?? nags.map((nag) => GLYPHS[nag] ?? '').join('');
  const Tag = onPick ? 'button' : 'span';
  return (
    <Tag
      class={`move ${props.column ?? ''} ${label ?? ''}`}
      tabIndex={onPick && -1}
      aria-current={id === props.at ? 'step' : undefined}
      onClick={onPick && (() => onPick(id))}
    >
      {props.number}
      {san}
      {sign}
    </Tag>
  );
}
