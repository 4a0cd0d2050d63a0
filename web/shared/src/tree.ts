/** Walking and changing a tree of variations. No function changes its arguments. */

import type { Game, Move, Side, Tree, TreeNode } from './protocol';

export const ROOT = 0;

function bare(parent: number, uci: string, san: string, fen: string): TreeNode {
  return { parent, uci, san, fen, nags: [], preface: [], comments: [] };
}

export function treeAt(fen: string): Tree {
  return { tags: [], result: '*', nodes: [bare(ROOT, '', '', fen)] };
}

export function nodeAt(tree: Tree, id: number): TreeNode {
  const node = tree.nodes[id];
  if (!node) throw new RangeError(`there is no node ${id}`);
  return node;
}

const childLists = new WeakMap<TreeNode[], number[][]>();

/** The main line's first. */
export function childrenOf(tree: Tree, id: number): number[] {
  let lists = childLists.get(tree.nodes);
  if (!lists) {
    const made = tree.nodes.map((): number[] => []);
    tree.nodes.forEach((node, child) => child !== ROOT && made[node.parent]?.push(child));
    childLists.set(tree.nodes, (lists = made));
  }
  return lists[id] ?? [];
}

/** The nodes after `id`, by the first child each time. */
export function lineFrom(tree: Tree, id: number): number[] {
  const line = [];
  for (let next = childrenOf(tree, id)[0]; next !== undefined; next = childrenOf(tree, next)[0]) {
    line.push(next);
  }
  return line;
}

/** The moves' nodes from the start to `id`. */
export function pathTo(tree: Tree, id: number): number[] {
  const path = [];
  for (let at = id; at !== ROOT; at = nodeAt(tree, at).parent) path.push(at);
  return path.reverse();
}

export function gameAt(tree: Tree, id: number): Game {
  return {
    start: nodeAt(tree, ROOT).fen,
    moves: pathTo(tree, id).map((at) => nodeAt(tree, at).uci),
  };
}

/** The tree with that move after `id`, and the move's node, which may have been there already. */
export function withMove(
  tree: Tree,
  id: number,
  move: Pick<Move, 'uci' | 'san' | 'fen'>,
): [Tree, number] {
  const known = childrenOf(tree, id).find((child) => nodeAt(tree, child).uci === move.uci);
  if (known !== undefined) return [tree, known];
  const nodes = [...tree.nodes, bare(id, move.uci, move.san, move.fen)];
  return [{ ...tree, nodes }, tree.nodes.length];
}

/** The tree less a node and all that follows it. Later nodes get new numbers. */
export function without(tree: Tree, id: number): Tree {
  const numbers = new Map([[ROOT, ROOT]]);
  const nodes = [nodeAt(tree, ROOT)];
  tree.nodes.forEach((node, old) => {
    const parent = numbers.get(node.parent);
    if (old === ROOT || old === id || parent === undefined) return;
    numbers.set(old, nodes.push({ ...node, parent }) - 1);
  });
  return { ...tree, nodes };
}

export function tagOf(tree: Tree, name: string): string | undefined {
  const value = tree.tags.find(([tag]) => tag.toLowerCase() === name.toLowerCase())?.[1];
  return value?.startsWith('?') ? undefined : value;
}

export function turnOf(fen: string): Side {
  return fen.split(' ')[1] === 'b' ? 'black' : 'white';
}

export function opposite(side: Side): Side {
  return side === 'white' ? 'black' : 'white';
}

/** "12." or "12…", for the move that is made in that position. */
export function moveNumber(fen: string): string {
  return (fen.split(' ')[5] ?? '1') + (turnOf(fen) === 'white' ? '.' : '…');
}
