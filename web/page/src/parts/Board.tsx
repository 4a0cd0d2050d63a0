/** A board on which legal moves are dragged or clicked. */

import type { Key } from '@lichess-org/chessground/types';
import type { JSX } from 'preact';
import { useLayoutEffect, useRef, useState } from 'preact/hooks';
import type { Arrow } from '../../../shared/src/arrows';
import type { Move, Position, Side } from '../../../shared/src/protocol';
import { useGround } from './ground';

interface Props {
  position: Position;
  orientation: Side;
  lastMove?: string;
  arrows: Arrow[];
  /** With none, the pieces cannot be moved. */
  onMove?(move: Move): void;
}

const PROMOTIONS = { q: 'Queen', r: 'Rook', b: 'Bishop', n: 'Knight' };

export function Board({ position, orientation, lastMove, arrows, onMove }: Props): JSX.Element {
  const [element, ground] = useGround();
  /** The moves that a drop could mean. An empty list is a drop that has been dealt with. */
  const [choices, setChoices] = useState<Move[]>([]);
  const latest = useRef({ position, onMove });
  latest.current = { position, onMove };
  const choose = (move?: Move): void => {
    setChoices([]);
    if (move && latest.current.position === position) latest.current.onMove?.(move);
  };
  const pending = choices.filter((move) => position.legal.includes(move));

  useLayoutEffect(() => {
    if (pending.length > 0) return;
    const dests = new Map<Key, Key[]>();
    for (const { from, targets } of onMove ? position.legal : []) {
      dests.set(from as Key, [...(dests.get(from as Key) ?? []), ...(targets as Key[])]);
    }
    const after = (from: string, to: string): void => {
      const meant = position.legal.filter(
        (move) => move.from === from && move.targets.includes(to),
      );
      if (meant.length > 1) setChoices(meant);
      else choose(meant[0]);
    };
    ground.current?.cancelMove();
    ground.current?.set({
      fen: position.fen,
      orientation,
      turnColor: position.turn,
      check: position.inCheck,
      lastMove:
        lastMove && lastMove !== '0000'
          ? ([lastMove.slice(0, 2), lastMove.slice(2, 4)] as Key[])
          : undefined,
      movable: { free: false, color: onMove && position.turn, dests, events: { after } },
    });
  }, [position, orientation, lastMove, !onMove, choices]);

  const drawing = arrows.map(({ from, to, kind }) => `${kind}:${from}${to ?? ''}`).join(' ');
  useLayoutEffect(() => {
    ground.current?.setAutoShapes(
      arrows.map(({ from, to, kind }) => ({ orig: from as Key, dest: to as Key, brush: kind })),
    );
  }, [drawing]);

  return (
    <div class="board" data-fen={position.fen} data-arrows={drawing}>
      <div
        ref={element}
        role="img"
        aria-label={`Chess board, ${position.turn} to move. FEN: ${position.fen}`}
      />
      {pending.length > 0 && <Promotion side={position.turn} moves={pending} onChoice={choose} />}
    </div>
  );
}

function Promotion(props: { side: Side; moves: Move[]; onChoice(move?: Move): void }): JSX.Element {
  const dialog = useRef<HTMLDivElement>(null);
  useLayoutEffect(() => dialog.current?.querySelector('button')?.focus(), []);
  return (
    <div
      class="promotion"
      ref={dialog}
      role="dialog"
      aria-label="Promote to"
      onKeyDown={(event) => event.key === 'Escape' && props.onChoice()}
    >
      <div class="row">
        {Object.entries(PROMOTIONS).map(([letter, name]) => (
          <PieceButton
            key={letter}
            side={props.side}
            role={name.toLowerCase()}
            label={name}
            onClick={() => props.onChoice(props.moves.find((move) => move.promotion === letter))}
          />
        ))}
      </div>
      <button onClick={() => props.onChoice()}>Cancel</button>
    </div>
  );
}

/** Chessground's styles draw an element of this name. */
const Piece = 'piece' as 'span';

export function PieceButton(props: {
  side: Side;
  role: string;
  label: string;
  isPressed?: boolean;
  onClick(): void;
}): JSX.Element {
  return (
    <button
      type="button"
      class="piece-button cg-wrap"
      aria-label={props.label}
      aria-pressed={props.isPressed}
      onClick={props.onClick}
    >
      <Piece class={`${props.side} ${props.role}`} />
    </button>
  );
}
