/** The one element that the extension draws in. It lets every click through to the board. */

import { type Arrow, suggestionArrows } from '../../../shared/src/arrows';
import type { Explanation, Side } from '../../../shared/src/protocol';
import type { Settings } from '../storage';

const STYLE = `
  :host { all: initial; position: fixed; z-index: 9999; pointer-events: none; }
  svg { display: block; width: 100%; height: 100%; fill: none; stroke-linecap: round; }
  .best { color: #15705a; opacity: 0.78; stroke-width: 0.17; }
  .motif { color: #b45f06; opacity: 0.72; stroke-width: 0.08; }
  line, circle { stroke: currentColor; }
  polygon { fill: currentColor; }
  p { position: absolute; inset: calc(100% + 4px) 0 auto; width: fit-content; margin: 0 auto; padding: 5px 11px;
      font: 14px/1.35 system-ui, sans-serif; color: #f4f2ed; background: #1d2d29f0; border-radius: 7px; }
  p.inside { inset: 4px 8px auto; }
  small { margin-right: 8px; font: 600 13px Georgia, serif; color: #8fd6be; }
  button { margin-left: 9px; padding: 1px 8px; font: inherit; color: #10201b; background: #8fd6be;
           border: 0; border-radius: 4px; pointer-events: auto; cursor: pointer; }`;
/** With less room than this under the board, the caption goes inside it. */
const CAPTION_PIXELS = 50;

function shape(name: string, attributes: Record<string, string | number>): SVGElement {
  const element = document.createElementNS('http://www.w3.org/2000/svg', name);
  for (const [key, value] of Object.entries(attributes)) element.setAttribute(key, String(value));
  return element;
}

function draw({ from, to, kind }: Arrow, orientation: Side): SVGElement {
  const centre = (square: string): [number, number] => {
    const [x, y] = [square.charCodeAt(0) - 96.5, 8.5 - Number(square[1])];
    return orientation === 'white' ? [x, y] : [8 - x, 8 - y];
  };
  const [[x, y], [endX, endY]] = [centre(from), centre(to ?? from)];
  const turn = (Math.atan2(endY - y, endX - x) * 180) / Math.PI;
  const group = shape('g', { class: kind, transform: `translate(${x} ${y}) rotate(${turn})` });
  const [length, head] = [Math.hypot(endX - x, endY - y), kind === 'best' ? 0.45 : 0.28];
  const points = `${length},0 ${length - head},${0.65 * head} ${length - head},${-0.65 * head}`;
  group.append(
    ...(to
      ? [shape('line', { x2: length - head }), shape('polygon', { points })]
      : [shape('circle', { r: 0.45 })]),
  );
  return group;
}

export class Overlay {
  private readonly element = document.createElement('gerenuk-overlay');
  private readonly root = this.element.attachShadow({ mode: 'open' });

  constructor() {
    const sheet = new CSSStyleSheet();
    sheet.replaceSync(STYLE);
    this.root.adoptedStyleSheets = [sheet];
  }

  show(
    suggestion: Explanation,
    orientation: Side,
    { arrow, caption, sentenceFirst }: Settings,
  ): void {
    if (!arrow && !caption) return this.hide();
    const picture = shape('svg', { viewBox: '0 0 8 8', 'aria-hidden': 'true' });
    const [words, name] = [document.createElement('p'), document.createElement('small')];
    const [move, reveal] = [document.createElement('b'), document.createElement('button')];
    const showMove = (): void => {
      if (arrow)
        picture.append(...suggestionArrows(suggestion).map((one) => draw(one, orientation)));
      move.textContent = `${suggestion.san} `;
      reveal.remove();
    };
    [name.textContent, reveal.textContent, reveal.onclick, words.role] = [
      'Gerenuk',
      'Show the move',
      showMove,
      'status',
    ];
    words.append(name, move, suggestion.caption, reveal);
    if (!sentenceFirst || !caption) showMove();
    this.root.replaceChildren(picture, ...(caption ? [words] : []));
    this.element.dataset.move = suggestion.move;
    document.documentElement.append(this.element);
  }

  hide(): void {
    if (this.element.dataset.move === undefined) return;
    delete this.element.dataset.move;
    this.root.replaceChildren();
    this.element.remove();
  }

  cover(board: Element | undefined): void {
    if (!board || !this.element.isConnected) return;
    const { x, y, width, height, bottom } = board.getBoundingClientRect();
    for (const [name, pixels] of Object.entries({ left: x, top: y, width, height })) {
      this.element.style.setProperty(name, `${pixels}px`);
    }
    this.root.querySelector('p')?.classList.toggle('inside', innerHeight - bottom < CAPTION_PIXELS);
  }
}
