import { suffixArray } from './suffix-array.js';
import { UNKNOWN } from './vocabulary.js';

/** The shortest phrase that occurs exactly once on each side, and where it starts in the reference. */
interface Anchor {
  length: number;
  position: number;
}

/**
 * For each hypothesis word, the anchor that starts with it. Growing a window word by word takes cubic time on a
 * repetitive line. Among the sorted suffixes of both sides, a phrase that occurs just twice makes two neighbours share
 * more with each other than with the suffixes around them.
 */
function anchors(hypothesis: readonly number[], reference: readonly number[]): (Anchor | undefined)[] {
  // Words are numbered below the reference's length, which leaves two numbers for unknown words and the border.
  const unknown = reference.length;
  const border = unknown + 1;
  const text = hypothesis.map((word) => (word === UNKNOWN ? unknown : word)).concat(border, reference);
  const { order, shared } = suffixArray(text);
  const found = new Array<Anchor | undefined>(hypothesis.length);
  for (let i = 1; i < order.length; i++) {
    const word = Math.min(order[i - 1], order[i]);
    const position = Math.max(order[i - 1], order[i]) - hypothesis.length - 1;
    const length = 1 + Math.max(shared[i - 1], i + 1 < order.length ? shared[i + 1] : 0);
    if (word < hypothesis.length && position >= 0 && length <= shared[i]) found[word] = { length, position };
  }
  return found;
}

/**
 * The place in the reference of each hypothesis word that has one. A repeated word is placed by the fewest neighbours
 * that make it unique on both sides; those to its left win a tie, as in the metric's authors' script.
 */
export function wordOrder(hypothesis: readonly number[], reference: readonly number[]): number[] {
  const rightward = anchors(hypothesis, reference);
  const leftward = anchors(hypothesis.toReversed(), reference.toReversed()).reverse();
  const places: number[] = [];
  for (let i = 0; i < hypothesis.length; i++) {
    const left = leftward[i];
    const right = rightward[i];
    if (left && (!right || left.length <= right.length)) places.push(reference.length - 1 - left.position);
    else if (right) places.push(right.position);
  }
  return places;
}

/** How many pairs of places are in rising order, counted with a Fenwick tree. Every place is below `bound`. */
export function risingPairs(places: readonly number[], bound: number): number {
  const tree = new Array<number>(bound + 1).fill(0);
  let pairs = 0;
  for (const place of places) {
    for (let i = place; i > 0; i -= i & -i) pairs += tree[i];
    for (let i = place + 1; i <= bound; i += i & -i) tree[i]++;
  }
  return pairs;
}
