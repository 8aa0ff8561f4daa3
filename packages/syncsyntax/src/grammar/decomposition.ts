import type { Side } from '@honyaku/core-transformer';
import type { Link } from '@honyaku/corpus';

/** Words `start` to `end - 1`. */
export type Span = readonly [start: number, end: number];

/** A node of a synchronous tree. The words of its spans that no child covers are its own. */
export interface Phrase extends Record<Side, Span> {
  /** In the source's order. */
  children: Phrase[];
}

/**
 * The decomposition tree of an aligned pair (Zhang, Gildea and Chiang 2008), under a root that covers both sentences.
 * Its nodes are the tight phrase pairs. Of those that overlap the leftmost is kept, which gives left-branching chains.
 */
export function decompose(links: readonly Link[], lengths: Record<Side, number>): Phrase {
  const lowest = new Int32Array(lengths.source).fill(lengths.target);
  const highest = new Int32Array(lengths.source).fill(-1);
  // How many links each side has before each position.
  const [bySource, byTarget] = [lengths.source, lengths.target].map((length) => new Int32Array(length + 1));
  for (const [source, target] of links) {
    lowest[source] = Math.min(lowest[source], target);
    highest[source] = Math.max(highest[source], target);
    bySource[source + 1]++;
    byTarget[target + 1]++;
  }
  for (const counts of [bySource, byTarget]) for (let i = 1; i < counts.length; i++) counts[i] += counts[i - 1];

  const starts: number[] = [];
  const outermost: Phrase[] = [];
  for (let last = 0; last < lengths.source; last++) {
    if (highest[last] < 0) continue;
    starts.push(last);
    let [low, high, word] = [lengths.target, -1, last];
    for (let place = starts.length - 1; place >= 0; place--) {
      const start = starts[place];
      for (; word >= start; word--) {
        low = Math.min(low, lowest[word]);
        high = Math.max(high, highest[word]);
      }
      if (byTarget[high + 1] - byTarget[low] > bySource[last + 1] - bySource[start]) continue;
      // No later phrase may start inside this one.
      starts.length = place + 1;
      const children = outermost.splice(outermost.findLastIndex(({ source }) => source[0] < start) + 1);
      outermost.push({ source: [start, last + 1], target: [low, high + 1], children });
    }
  }
  const isWhole = (phrase: Phrase, side: Side) => phrase[side][1] - phrase[side][0] === lengths[side];
  const whole = outermost.find((phrase) => isWhole(phrase, 'source') && isWhole(phrase, 'target'));
  return whole ?? { source: [0, lengths.source], target: [0, lengths.target], children: outermost };
}
