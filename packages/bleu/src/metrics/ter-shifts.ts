// TER's greedy search for shifts. Its limits and tie-breaks are sacreBLEU's, and each of them can change a score.
import { BandedDistance } from './ter-distance.js';

const MAX_SHIFT_WORDS = 10;
const MAX_SHIFT_DISTANCE = 50;
/** For the whole sentence. The round that reaches it is thrown away. */
const MAX_TRIALS = 1000;

/** Moves `length` words from `start` to before word `target`, which leaves this edit distance. */
interface Shift {
  start: number;
  length: number;
  target: number;
  distance: number;
}

/** What lasts from one shift of a sentence to the next. */
interface Search {
  reference: readonly number[];
  band: BandedDistance;
  tercomDistance: boolean;
  trialsLeft: number;
}

function isBetter(a: Shift, b: Shift): boolean {
  return (a.distance - b.distance || b.length - a.length || a.start - b.start || a.target - b.target) < 0;
}

/** A shift swaps two neighbouring stretches of words. A target inside the block moves it right by that much. */
function stretches(start: number, length: number, target: number, words: number) {
  if (target < start) return { from: target, middle: start, to: start + length };
  return {
    from: start,
    middle: start + length,
    to: target > start + length ? target : Math.min(words, target + length),
  };
}

/** Tries the blocks that match the reference somewhere else and are wrong where they are. */
function bestShift(hypothesis: number[], search: Search): Shift | undefined {
  const { reference, band, tercomDistance } = search;
  const { partner, toHypothesisError, toReferenceError } = band.align();
  const placeOf = (match: number) => (tercomDistance ? partner[match] : match);
  let best: Shift | undefined;
  for (let start = 0, firstMatch = 0, endMatch = 0; start < hypothesis.length; start++) {
    while (endMatch < reference.length && placeOf(endMatch) <= start + MAX_SHIFT_DISTANCE) endMatch++;
    while (firstMatch < endMatch && placeOf(firstMatch) < start - MAX_SHIFT_DISTANCE) firstMatch++;
    for (let match = firstMatch; match < endMatch; match++) {
      if (hypothesis[start] !== reference[match]) continue;
      const longest = Math.min(MAX_SHIFT_WORDS, hypothesis.length - start, reference.length - match);
      for (
        let length = 1;
        length <= longest && hypothesis[start + length - 1] === reference[match + length - 1];
        length++
      ) {
        if (toHypothesisError[start] >= length || toReferenceError[match] >= length) continue;
        if (partner[match] >= start && partner[match] < start + length) continue;
        for (let before = match - 1, tried = -1; before < match + length; before++) {
          const target = before < 0 ? 0 : partner[before] + 1;
          if (target === tried) continue;
          tried = target;
          if (--search.trialsLeft === 0) return undefined;
          const { from, middle, to } = stretches(start, length, target, hypothesis.length);
          const shift = { start, length, target, distance: band.afterSwap(from, middle, to) };
          if (!best || isBetter(shift, best)) best = shift;
        }
      }
    }
  }
  return best;
}

/** The insertions, deletions, substitutions and shifts that turn the hypothesis into the reference. */
export function countEdits(hypothesis: number[], reference: readonly number[], tercomDistance: boolean): number {
  if (hypothesis.length === 0 || reference.length === 0) return hypothesis.length + reference.length;
  const band = new BandedDistance(hypothesis.length, reference);
  const search = { reference, band, tercomDistance, trialsLeft: MAX_TRIALS };
  let words = hypothesis;
  let distance = band.measure(words, 0);
  for (let shifts = 0; ; shifts++) {
    const shift = bestShift(words, search);
    if (!shift || shift.distance >= distance) return shifts + distance;
    const { from, middle, to } = stretches(shift.start, shift.length, shift.target, words.length);
    words = words.slice(0, from).concat(words.slice(middle, to), words.slice(from, middle), words.slice(to));
    distance = band.measure(words, from);
  }
}
