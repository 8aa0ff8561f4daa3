import type { Phrase, Span } from './decomposition.js';

/**
 * Synchronous binarisation of one rule (Zhang, Huang, Gildea and Knight 2006). `ranks` gives each item's place in the
 * target. Neighbours on both sides are joined, leftmost first, and the rule can be binarised if one item is left.
 */
export function joinNeighbours<Item>(
  items: readonly Item[],
  ranks: readonly number[],
  join: (left: Item, right: Item, inverted: boolean) => Item,
): Item[] {
  const stack: { item: Item; low: number; high: number }[] = [];
  items.forEach((item, i) => {
    let top = { item, low: ranks[i], high: ranks[i] };
    for (let below = stack.at(-1); below; below = stack.at(-1)) {
      const inverted = top.high + 1 === below.low;
      if (!inverted && below.high + 1 !== top.low) break;
      stack.pop();
      const [low, high] = inverted ? [top.low, below.high] : [below.low, top.high];
      top = { item: join(below.item, top.item, inverted), low, high };
    }
    stack.push(top);
  });
  return stack.map(({ item }) => item);
}

const hull = (a: Span, b: Span): Span => [Math.min(a[0], b[0]), Math.max(a[1], b[1])];

const virtualNode = (left: Phrase, right: Phrase): Phrase => ({
  source: hull(left.source, right.source),
  target: hull(left.target, right.target),
  children: [left, right],
});

/** The tree with at most two children under each node, except where a rule cannot be binarised and stays flat. */
export function binarise(phrase: Phrase): Phrase {
  const children = phrase.children.map(binarise);
  if (children.length <= 2) return { ...phrase, children };
  const inTarget = children.toSorted((a, b) => a.target[0] - b.target[0]);
  const ranks = children.map((child) => inTarget.indexOf(child));
  const joined = joinNeighbours(children, ranks, virtualNode);
  return { ...phrase, children: joined.length === 1 ? joined[0].children : joined };
}
