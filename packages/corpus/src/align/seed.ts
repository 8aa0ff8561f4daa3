import { LinkCounts } from './link-counts.js';
import type { Sentences } from './sentences.js';
import { settings } from './settings.js';

/** Calls `visit` once for each distinct word of each sentence. */
function forEachDistinct(side: Sentences, visit: (word: number, sentence: number) => void): void {
  const lastSeen = new Int32Array(side.vocabulary.size).fill(-1);
  for (let n = 0; n < side.count; n++) {
    for (let at = side.starts[n]; at < side.starts[n + 1]; at++) {
      const word = side.words[at];
      if (lastSeen[word] !== n) visit(word, n);
      lastSeen[word] = n;
    }
  }
}

/** The sentences that hold word `w` are `sentences[starts[w]]` up to `sentences[starts[w + 1]]`. */
function invert(side: Sentences) {
  const starts = new Int32Array(side.vocabulary.size + 1);
  forEachDistinct(side, (word) => starts[word + 1]++);
  for (let word = 1; word < starts.length; word++) starts[word] += starts[word - 1];
  const sentences = new Int32Array(starts[starts.length - 1]);
  const next = starts.slice();
  forEachDistinct(side, (word, n) => (sentences[next[word]++] = n));
  return { starts, sentences };
}

/**
 * A first guess at the links, from how often words occur in the same pair. It takes one source word at a time and
 * keeps its best partners, so a table of all the words that ever meet never exists.
 */
export function seedLinks(source: Sentences, target: Sentences): LinkCounts {
  const { starts, sentences } = invert(source);
  const { size } = target.vocabulary;
  const targetPairs = new Float64Array(size);
  forEachDistinct(target, (word) => targetPairs[word]++);

  const links = new LinkCounts();
  const together = new Int32Array(size);
  const lastSeen = new Int32Array(size).fill(-1);
  const partners = new Int32Array(size);
  const association = new Float64Array(size);
  for (let word = 1; word < source.vocabulary.size; word++) {
    let found = 0;
    for (let at = starts[word]; at < starts[word + 1]; at++) {
      for (let j = target.starts[sentences[at]], end = target.starts[sentences[at] + 1]; j < end; j++) {
        const partner = target.words[j];
        if (lastSeen[partner] !== at && together[partner]++ === 0) partners[found++] = partner;
        lastSeen[partner] = at;
      }
    }
    const sourcePairs = starts[word + 1] - starts[word];
    let best = 0;
    for (let k = 0; k < found; k++) {
      association[k] = together[partners[k]] ** 2 / (sourcePairs * targetPairs[partners[k]]);
      best = Math.max(best, association[k]);
    }
    for (let k = 0; k < found; k++) {
      if (association[k] >= settings.seedShare * best) {
        links.add(word, partners[k], together[partners[k]] * association[k]);
      }
      together[partners[k]] = 0;
    }
  }
  return links;
}
