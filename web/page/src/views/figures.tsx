/** The drawings of "How it works". */

import type { ComponentChildren, JSX } from 'preact';

function Figure(props: {
  height: number;
  caption: string;
  children: ComponentChildren;
}): JSX.Element {
  return (
    <figure>
      <svg viewBox={`0 0 320 ${props.height}`} aria-hidden="true">
        {props.children}
      </svg>
      <figcaption>{props.caption}</figcaption>
    </figure>
  );
}

function range(count: number): number[] {
  return Array.from({ length: count }, (_, index) => index);
}

export function Bits(): JSX.Element {
  const isJump = (file: number, row: number): boolean => Math.abs((file - 3) * (row - 4)) === 2;
  return (
    <Figure height={146} caption="The squares that a knight on d4 attacks, as 64 bits.">
      {range(64).map((square) => {
        const [file, row] = [square % 8, square >> 3];
        const [x, y, isOn] = [88 + 18 * file, 1 + 18 * row, isJump(file, row)];
        return [
          <rect key="r" x={x} y={y} width={18} height={18} class={isOn ? 'on' : ''} />,
          <text key="t" x={x + 9} y={y + 13}>
            {Number(isOn)}
          </text>,
        ];
      })}
    </Figure>
  );
}

export function Minimax(): JSX.Element {
  const nodes: [number, number, string, number, string?][] = [
    [160, 16, '+3', 0, 'on'],
    [85, 66, '+3', 0, 'on'],
    [235, 66, '≤1', 0],
    [40, 116, '+5', 1],
    [85, 116, '+3', 1, 'on'],
    [130, 116, '+8', 1],
    [190, 116, '+1', 2],
    [235, 116, '?', 2, 'skipped'],
    [280, 116, '?', 2, 'skipped'],
  ];
  return (
    <Figure
      height={134}
      caption="The left move is worth +3. One reply holds the right move to +1, so its other replies are never looked at."
    >
      {nodes.map(([x, y, , parent, kind], index) => (
        <line
          key={index}
          x1={x}
          y1={y}
          x2={nodes[parent]?.[0]}
          y2={nodes[parent]?.[1]}
          class={kind}
        />
      ))}
      {nodes.map(([x, y, score, , kind]) => [
        <circle key="c" cx={x} cy={y} r={14} class={kind} />,
        <text key="t" x={x} y={y + 4}>
          {score}
        </text>,
      ])}
    </Figure>
  );
}

export function Deepening(): JSX.Element {
  return (
    <Figure
      height={116}
      caption="A sketch: each pass costs about as much as all the earlier ones together, so little is wasted."
    >
      {range(6).map((pass) => [
        <text key="t" x={30} y={14 + 19 * pass}>
          depth {pass + 1}
        </text>,
        <rect
          key="r"
          x={62}
          y={3 + 19 * pass}
          width={8 * 2 ** pass}
          height={13}
          class={pass === 5 ? 'on' : ''}
        />,
      ])}
    </Figure>
  );
}

export function Network(): JSX.Element {
  const [inputs, units] = [
    range(6).map((index) => 12 + 20 * index),
    range(4).map((index) => 26 + 24 * index),
  ];
  const isOn = (index: number): string => (index === 1 || index === 4 ? 'on' : 'skipped');
  return (
    <Figure
      height={146}
      caption="A move switches one input off and another on, so only those two rows of weights are touched."
    >
      {inputs.map((y, index) =>
        units.map((to) => (
          <line key={`${y} ${to}`} x1={50} y1={y} x2={170} y2={to} class={isOn(index)} />
        )),
      )}
      {units.map((y) => [
        <line key="l" x1={170} y1={y} x2={275} y2={62} />,
        <circle key="c" cx={170} cy={y} r={8} />,
      ])}
      {inputs.map((y, index) => (
        <circle key={y} cx={50} cy={y} r={7} class={isOn(index)} />
      ))}
      <circle cx={275} cy={62} r={10} class="on" />
      <text x={56} y={140}>
        piece on square
      </text>
      <text x={170} y={140}>
        running sums
      </text>
      <text x={275} y={140}>
        score
      </text>
    </Figure>
  );
}
