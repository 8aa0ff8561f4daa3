import { withRoom } from './grow.js';
import { Heap } from './heap.js';
import { ABSENT, PairMap } from './pair-map.js';

/** A pair that occurs once is not worth a piece. */
const MIN_COUNT = 2;

export interface CountedPair {
  left: number;
  right: number;
  count: number;
  /** Where it has occurred, in ascending order. Later merges may have taken some of these places. */
  positions: Int32Array;
}

/**
 * How often each pair of neighbouring symbols occurs, and where. Every occurrence of a pair is added in one round (the
 * first count, or the merge that makes its newer symbol), and after that its count only falls.
 */
export class PairIndex {
  private readonly numbers = new PairMap();
  private size = 0;
  private lefts = new Int32Array(1024);
  private rights = new Int32Array(1024);
  private counts = new Float64Array(1024);
  /** The count by which the heap orders a pair: never below the true one, and corrected when the pair comes up. */
  private queuedCounts = new Float64Array(1024);
  /** Pair `i` owns `positions` from `ends[i]` to `ends[i + 1]`. */
  private ends = new Int32Array(1024);
  private positions = new Int32Array(1024);

  /** This round's occurrences, as pair and position. */
  private added = new Int32Array(1024);
  private addedLength = 0;
  private firstOfRound = 0;

  // Ties go by symbol, so that the order of the lines does not matter.
  private readonly queue = new Heap(
    (a, b) =>
      (this.queuedCounts[b] - this.queuedCounts[a] ||
        this.lefts[a] - this.lefts[b] ||
        this.rights[a] - this.rights[b]) < 0,
  );

  add(left: number, right: number, position: number, weight: number): void {
    let pair = this.numbers.get(left, right);
    if (pair === ABSENT) pair = this.create(left, right);
    this.counts[pair] += weight;
    if (this.addedLength === this.added.length) this.added = withRoom(this.added, this.addedLength + 2);
    this.added[this.addedLength++] = pair;
    this.added[this.addedLength++] = position;
  }

  remove(left: number, right: number, weight: number): void {
    this.counts[this.numbers.get(left, right)] -= weight;
  }

  /** Files the round's occurrences by pair, with a counting sort, and queues the pairs. */
  endRound(): void {
    const { added, addedLength, counts, ends, firstOfRound } = this;
    for (let i = 0; i < addedLength; i += 2) ends[added[i] + 1]++;
    let end = ends[firstOfRound];
    for (let pair = firstOfRound; pair < this.size; pair++) {
      const occurrences = ends[pair + 1];
      ends[pair + 1] = end;
      if (counts[pair] < MIN_COUNT) continue;
      end += occurrences;
      this.enqueue(pair);
    }
    const positions = (this.positions = withRoom(this.positions, end));
    for (let i = 0; i < addedLength; i += 2) {
      if (counts[added[i]] >= MIN_COUNT) positions[ends[added[i] + 1]++] = added[i + 1];
    }
    this.addedLength = 0;
    this.firstOfRound = this.size;
  }

  /** Takes the most frequent pair out of the queue for good. */
  takeCommonest(): CountedPair | undefined {
    for (let pair = this.queue.pop(); pair !== undefined; pair = this.queue.pop()) {
      const count = this.counts[pair];
      if (count === this.queuedCounts[pair]) {
        const positions = this.positions.subarray(this.ends[pair], this.ends[pair + 1]);
        return { left: this.lefts[pair], right: this.rights[pair], count, positions };
      }
      if (count >= MIN_COUNT) this.enqueue(pair);
    }
    return undefined;
  }

  private enqueue(pair: number): void {
    this.queuedCounts[pair] = this.counts[pair];
    this.queue.push(pair);
  }

  private create(left: number, right: number): number {
    const pair = this.size++;
    if (this.size === this.ends.length) {
      this.lefts = withRoom(this.lefts, this.size + 1);
      this.rights = withRoom(this.rights, this.size + 1);
      this.counts = withRoom(this.counts, this.size + 1);
      this.queuedCounts = withRoom(this.queuedCounts, this.size + 1);
      this.ends = withRoom(this.ends, this.size + 1);
    }
    this.lefts[pair] = left;
    this.rights[pair] = right;
    this.numbers.add(left, right, pair);
    return pair;
  }
}
