/** White's winning chances through a game. */

import type { JSX } from 'preact';
import type { Verdict } from '../../../shared/src/protocol';

interface Props {
  /** One for each ply, as far as they are known. */
  verdicts: (Verdict | undefined)[];
  /** The plies made on the board, if it shows the main line. */
  plies?: number;
  onPick(plies: number): void;
}

const [WIDTH, HEIGHT] = [400, 96];

export function Graph({ verdicts, plies, onPick }: Props): JSX.Element {
  const x = (made: number): number => (WIDTH * made) / verdicts.length;
  const points = verdicts.flatMap((verdict, ply) =>
    verdict
      ? [
          {
            x: x(ply + 1),
            y: 4 + ((HEIGHT - 8) * (100 - verdict.win_percent)) / 100,
            label: verdict.label,
          },
        ]
      : [],
  );
  const left = verdicts[0] ? 0 : (points[0]?.x ?? 0);
  const outline = `M${left} ${points[0]?.y ?? 0}${points.map(({ x, y }) => `L${x} ${y}`).join('')}`;
  const pick = (event: MouseEvent): void => {
    const { left, width } = (event.currentTarget as Element).getBoundingClientRect();
    onPick(Math.round((verdicts.length * (event.clientX - left)) / width));
  };
  return (
    <svg
      class="graph"
      viewBox={`0 0 ${WIDTH} ${HEIGHT}`}
      role="img"
      aria-label="White's winning chances, move by move"
      onClick={pick}
    >
      <path class="black" d={`${outline}V0H${left}Z`} />
      <path class="white" d={`${outline}V${HEIGHT}H${left}Z`} />
      <path class="middle" d={`M0 ${HEIGHT / 2}H${WIDTH}`} />
      {plies !== undefined && <path class="cursor" d={`M${x(plies)} 0V${HEIGHT}`} />}
      {points
        .filter(({ label }) => label === 'mistake' || label === 'blunder')
        .map((point) => (
          <circle key={point.x} class={point.label} cx={point.x} cy={point.y} r={3.5} />
        ))}
    </svg>
  );
}
