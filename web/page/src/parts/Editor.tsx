/** Setting up a position. */

import type { Key, Piece, Role } from '@lichess-org/chessground/types';
import type { JSX } from 'preact';
import { useLayoutEffect, useState } from 'preact/hooks';
import { type Side, START_FEN } from '../../../shared/src/protocol';
import { turnOf } from '../../../shared/src/tree';
import { capital } from '../../../shared/src/words';
import { PieceButton } from './Board';
import { Form, Select, Switch, useAttempt, VERBATIM } from './forms';
import { useGround } from './ground';
import { Table } from './Table';

interface Props {
  fen: string;
  orientation: Side;
  /** It throws if the position is refused. */
  onDone(fen: string): void;
  onCancel(): void;
}

const ROLES: Role[] = ['king', 'queen', 'rook', 'bishop', 'knight', 'pawn'];
const SIDES: Side[] = ['white', 'black'];
const RIGHTS = { K: 'White O-O', Q: 'White O-O-O', k: 'Black O-O', q: 'Black O-O-O' };

export function Editor(props: Props): JSX.Element {
  const [element, ground] = useGround();
  const [fen, setFen] = useState(props.fen);
  const [brush, setBrush] = useState<Piece | 'erase' | null>(null);
  const attempt = useAttempt();
  const [board = '', , rights = '-'] = fen.trim().split(/\s+/);
  const compose = (change: { board?: string; turn?: Side; rights?: string }): void =>
    setFen(
      `${change.board ?? board} ${(change.turn ?? turnOf(fen))[0]} ${(change.rights ?? rights) || '-'} - 0 1`,
    );
  const withRight = (letter: string, isOn: boolean): string =>
    Object.keys(RIGHTS)
      .filter((other) => (other === letter ? isOn : rights.includes(other)))
      .join('');

  useLayoutEffect(() => {
    const read = (): void => compose({ board: ground.current?.getFen() });
    const paint = (square: Key): void => {
      if (!brush) return;
      ground.current?.setPieces(new Map([[square, brush === 'erase' ? undefined : brush]]));
      read();
    };
    ground.current?.set({
      fen: /^([pnbrqkPNBRQK1-8]{1,8}\/){7}[pnbrqkPNBRQK1-8]{1,8}$/.test(board) ? board : undefined,
      orientation: props.orientation,
      movable: { free: true, color: brush ? undefined : 'both' },
      draggable: { deleteOnDropOff: true },
      highlight: { lastMove: false },
      events: { change: read, select: paint },
    });
  }, [fen, brush]);

  const toggle = (chosen: typeof brush, isPressed: boolean) => () =>
    setBrush(isPressed ? null : chosen);
  return (
    <Table
      board={
        <div class="board">
          <div ref={element} role="img" aria-label="The position being set up" />
        </div>
      }
      under={
        <p class="stats">
          Choose a piece and click squares, or drag pieces about and off the board.
        </p>
      }
    >
      <Form class="card stack" onSubmit={() => attempt.run(() => props.onDone(fen))}>
        <h2>Set up a position</h2>
        {SIDES.map((color) => (
          <div class="row" key={color}>
            {ROLES.map((role) => {
              const isPressed =
                typeof brush === 'object' && brush?.color === color && brush.role === role;
              return (
                <PieceButton
                  key={role}
                  side={color}
                  role={role}
                  label={`${capital(color)} ${role}`}
                  isPressed={isPressed}
                  onClick={toggle({ color, role }, isPressed)}
                />
              );
            })}
          </div>
        ))}
        <div class="row">
          <button
            type="button"
            aria-pressed={brush === 'erase'}
            onClick={toggle('erase', brush === 'erase')}
          >
            Erase
          </button>
          <button type="button" onClick={() => setFen('8/8/8/8/8/8/8/8 w - - 0 1')}>
            Empty board
          </button>
          <button type="button" onClick={() => setFen(START_FEN)}>
            Start position
          </button>
        </div>
        <Select
          label="To move"
          value={turnOf(fen)}
          choices={SIDES}
          name={capital}
          onChange={(turn) => compose({ turn })}
        />
        <div class="pairs">
          {Object.entries(RIGHTS).map(([letter, label]) => (
            <Switch
              key={letter}
              label={label}
              isOn={rights.includes(letter)}
              onChange={(isOn) => compose({ rights: withRight(letter, isOn) })}
            />
          ))}
        </div>
        <input
          aria-label="FEN"
          value={fen}
          {...VERBATIM}
          {...attempt.field}
          onInput={(event) => setFen(event.currentTarget.value)}
        />
        {attempt.message}
        <div class="row">
          <button class="primary">Use this position</button>
          <button type="button" onClick={props.onCancel}>
            Cancel
          </button>
        </div>
      </Form>
    </Table>
  );
}
