import { HonyakuError } from '@honyaku/common';
import { byPosition, type Link } from './links.js';

export const SYMMETRIZATIONS = [
  'grow-diag-final-and',
  'grow-diag-final',
  'grow-diag',
  'intersection',
  'union',
  'forward',
  'reverse',
] as const;

export type Symmetrization = (typeof SYMMETRIZATIONS)[number];

/** A link as one number, with room for its neighbours on every side. */
const ROW = 2 ** 20;
const keyOf = (link: Link) => link[0] * ROW + link[1];
const NEIGHBOURS = [-ROW, -1, ROW, 1, -ROW - 1, -ROW + 1, ROW - 1, ROW + 1];

/**
 * Joins the links of two directions, both given as source and target, by the heuristics of Moses. The growing ones
 * start from the intersection, and add neighbouring links of the union that cover a new word. `final` then adds any
 * other link that covers a new word, and `final-and` any that covers two.
 */
export function symmetrize(
  forward: readonly Link[],
  reverse: readonly Link[],
  method: Symmetrization = 'grow-diag-final-and',
): Link[] {
  if (!SYMMETRIZATIONS.includes(method)) {
    throw new HonyakuError('option', `"${method}" is no way to join links; use one of ${SYMMETRIZATIONS.join(', ')}.`);
  }
  const links: Link[] = [];
  const kept = new Set<number>();
  const sources = new Set<number>();
  const targets = new Set<number>();
  const keep = (link: Link) => {
    if (kept.has(keyOf(link))) return;
    links.push(link);
    kept.add(keyOf(link));
    sources.add(link[0]);
    targets.add(link[1]);
  };
  const newWords = (link: Link) => Number(!sources.has(link[0])) + Number(!targets.has(link[1]));

  if (method === 'forward' || method === 'union') forward.forEach(keep);
  if (method === 'reverse' || method === 'union') reverse.forEach(keep);
  if (method === 'intersection' || method.startsWith('grow')) {
    const inReverse = new Set(reverse.map(keyOf));
    for (const link of forward) if (inReverse.has(keyOf(link))) keep(link);
  }
  if (method.startsWith('grow')) {
    const open = (side: readonly Link[]) => side.filter(newWords).sort(byPosition);
    const candidates = open([...forward, ...reverse]);
    for (let before = -1; before < links.length;) {
      before = links.length;
      for (const link of candidates) {
        if (newWords(link) > 0 && NEIGHBOURS.some((step) => kept.has(keyOf(link) + step))) keep(link);
      }
    }
    if (method !== 'grow-diag') {
      const needed = method === 'grow-diag-final' ? 1 : 2;
      for (const link of [...open(forward), ...open(reverse)]) if (newWords(link) >= needed) keep(link);
    }
  }
  return links.sort(byPosition);
}
