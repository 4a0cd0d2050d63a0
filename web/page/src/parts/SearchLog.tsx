import type { JSX } from 'preact';
import type { Pass } from '../../../shared/src/protocol';
import { countText, scoreText } from '../../../shared/src/words';

function speed({ nodes, milliseconds }: Pass): string {
  return countText((1000 * nodes) / Math.max(milliseconds, 1));
}

export function SearchLog({ passes }: { passes: Pass[] }): JSX.Element {
  if (passes.length === 0) return <p class="faint">No pass has finished.</p>;
  return (
    <div class="scroller log" tabIndex={0} role="group" aria-label="Search log">
      <table>
        <thead>
          <tr>
            {['Depth', 'Score', 'Nodes', 'A second', 'Expected line'].map((name) => (
              <th key={name}>{name}</th>
            ))}
          </tr>
        </thead>
        <tbody>
          {[...passes].reverse().map((pass) => (
            <tr key={pass.depth}>
              <td title="Depth, and the deepest line">
                {pass.depth}/{pass.selectiveDepth}
              </td>
              <td>{pass.lines[0] && scoreText(pass.lines[0].score)}</td>
              <td>{countText(pass.nodes)}</td>
              <td>{speed(pass)}</td>
              <td>{pass.lines[0]?.text}</td>
            </tr>
          ))}
        </tbody>
      </table>
    </div>
  );
}

export function Stats({ pass, lead = '' }: { pass?: Pass; lead?: string }): JSX.Element {
  const figures = pass && [
    `depth ${pass.depth}/${pass.selectiveDepth}`,
    `${countText(pass.nodes)} nodes`,
    `${speed(pass)} a second`,
    pass.firstMoveCutoffs !== null &&
      `first-move cut-offs ${Math.round(100 * pass.firstMoveCutoffs)}%`,
  ];
  return <p class="stats">{[lead, ...(figures ?? [])].filter(Boolean).join(' · ')}</p>;
}
