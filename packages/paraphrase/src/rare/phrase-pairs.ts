import type { Link } from '@honyaku/corpus';

/** Japanese spends several of MeCab's words on one English word. */
const LONGEST_SOURCE = 6;

/** The lowest and highest place that each word is linked to, on the other side. An unlinked word has neither. */
function reaches(links: readonly Link[], side: 0 | 1): ([low: number, high: number] | undefined)[] {
  const found: [number, number][] = [];
  for (const link of links) {
    const [own, other] = [link[side], link[1 - side]];
    const [low, high] = found[own] ?? [other, other];
    found[own] = [Math.min(low, other), Math.max(high, other)];
  }
  return found;
}

/**
 * Calls `visit` on each span of up to `longest` target words that translates one span of the source and nothing else.
 * Both spans start and end with a linked word.
 */
export function forEachPhrasePair(
  source: Int32Array,
  target: Int32Array,
  links: readonly Link[],
  longest: number,
  visit: (source: Int32Array, target: Int32Array) => void,
): void {
  const [ofSource, ofTarget] = [reaches(links, 0), reaches(links, 1)];
  for (let first = 0; first < target.length; first++) {
    let [low, high] = [Infinity, -Infinity];
    for (let last = first; ofTarget[first] && last < first + longest; last++) {
      const reach = ofTarget[last];
      if (!reach) continue;
      [low, high] = [Math.min(low, reach[0]), Math.max(high, reach[1])];
      if (high - low >= LONGEST_SOURCE) break;
      const leaks = ofSource.slice(low, high + 1).some((back) => back && (back[0] < first || back[1] > last));
      if (!leaks) visit(source.subarray(low, high + 1), target.subarray(first, last + 1));
    }
  }
}
