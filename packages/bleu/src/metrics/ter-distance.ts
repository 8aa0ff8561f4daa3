const BEAM = 25;
const UNREACHABLE = 1 << 29;

/** How a hypothesis lines up with a reference under its cheapest edits. */
export interface Alignment {
  /** For each reference word, the hypothesis word that it pairs with or follows; -1 before the first. */
  partner: number[];
  /** For each word, how far it is to the next one that is wrong, itself included. */
  toHypothesisError: number[];
  toReferenceError: number[];
}

/** Most sentences fit in this, which saves an allocation outside the heap for each. */
let sharedCells: Int32Array | undefined;
const SHARED_CELLS = 1 << 16;

/**
 * Edit distance within sacreBLEU's band around the diagonal. Row i and column j stand for i words of the hypothesis
 * and j of the reference. Both the cost up to each cell and the cost from it on are kept, so trying a shift fills
 * only the rows that the shift changes.
 */
export class BandedDistance {
  /** Each row's band is the columns from `first` up to but not including `end`. */
  private readonly first: number[] = [];
  private readonly end: number[] = [];
  /** Cell (i, j) of a matrix is at `matrix + origin[i] + j`. Unreachable cells pad each row, so no read needs a check. */
  private readonly origin: number[] = [];
  private readonly cells: Int32Array;
  // Where the matrices start in `cells`. The forward one is at 0.
  private readonly backward: number;
  private readonly trial: number;
  private hasBackward = false;
  private hypothesis: readonly number[] = [];

  /** Neither side may be empty. Only the newest instance may be used. */
  constructor(
    private readonly rows: number,
    private readonly reference: readonly number[],
  ) {
    const { first, end, origin } = this;
    const slope = reference.length / rows;
    const beam = slope / 2 > BEAM ? Math.ceil(slope / 2 + BEAM) : BEAM;
    for (let i = 0; i <= rows; i++) {
      const diagonal = Math.floor(i * slope);
      first.push(Math.max(0, diagonal - beam) | 0);
      end.push(Math.min(reference.length + 1, i === rows ? Infinity : diagonal + beam) | 0);
    }
    end[0] = end[1];
    let size = 0;
    for (let i = 0; i <= rows; i++) {
      const left = first[Math.max(0, i - 1)] - 1;
      origin.push(size - left);
      size += end[Math.min(rows, i + 1)] + 1 - left;
    }
    this.backward = size;
    this.trial = 2 * size;
    this.cells = 3 * size > SHARED_CELLS ? new Int32Array(3 * size) : (sharedCells ??= new Int32Array(SHARED_CELLS));
    this.cells.fill(UNREACHABLE, 0, 3 * size);
    for (let j = 0; j < end[0]; j++) this.cells[origin[0] + j] = j;
    for (let j = first[rows]; j < end[rows]; j++) this.cells[size + origin[rows] + j] = reference.length - j;
  }

  /** Fills row i of one matrix from row i - 1 of another, or of the same. */
  private fillRow(source: number, target: number, i: number, word: number): void {
    const { cells, reference } = this;
    const above = source + this.origin[i - 1];
    const row = target + this.origin[i];
    const end = this.end[i];
    let j = this.first[i];
    let cost = UNREACHABLE;
    if (j === 0) cells[row + j++] = cost = i;
    for (; j < end; j++) {
      const paired = cells[above + j - 1] + (word === reference[j - 1] ? 0 : 1);
      cells[row + j] = cost = Math.min(paired, Math.min(cells[above + j], cost) + 1);
    }
  }

  private fillBackward(): void {
    const { cells, reference } = this;
    for (let i = this.rows - 1; i > 0; i--) {
      const below = this.backward + this.origin[i + 1];
      const row = this.backward + this.origin[i];
      const word = this.hypothesis[i];
      let cost = UNREACHABLE;
      for (let j = this.end[i] - 1; j >= this.first[i]; j--) {
        const paired = cells[below + j + 1] + (j < reference.length && word === reference[j] ? 0 : 1);
        cells[row + j] = cost = Math.min(paired, Math.min(cells[below + j], cost) + 1);
      }
    }
    this.hasBackward = true;
  }

  /** The distance of a new hypothesis, whose first `unchanged` words are those of the last. */
  measure(hypothesis: readonly number[], unchanged: number): number {
    this.hypothesis = hypothesis;
    this.hasBackward = false;
    for (let i = unchanged; i < this.rows; i++) this.fillRow(0, 0, i + 1, hypothesis[i]);
    return this.cells[this.origin[this.rows] + this.reference.length];
  }

  /** The distance if the words from `from` to `middle` changed places with those from `middle` to `to`. */
  afterSwap(from: number, middle: number, to: number): number {
    if (!this.hasBackward) this.fillBackward();
    for (let i = from, word = middle; i < to; i++, word++) {
      if (word === to) word = from;
      this.fillRow(i === from ? 0 : this.trial, this.trial, i + 1, this.hypothesis[word]);
    }
    const { cells } = this;
    const upTo = this.trial + this.origin[to];
    const onward = this.backward + this.origin[to];
    let least = UNREACHABLE;
    for (let j = this.first[to]; j < this.end[to]; j++) least = Math.min(least, cells[upTo + j] + cells[onward + j]);
    return least;
  }

  /** Of equally cheap steps, prefers a pairing and then an extra hypothesis word, as tercom does. */
  align(): Alignment {
    const { cells, origin, hypothesis, reference } = this;
    const partner = reference.slice();
    const toReferenceError = reference.slice();
    const toHypothesisError = hypothesis.slice();
    let hypothesisRun = UNREACHABLE;
    let referenceRun = UNREACHABLE;
    for (let i = this.rows, j = reference.length; i > 0 || j > 0;) {
      const cost = cells[origin[i] + j];
      const same = i > 0 && j > 0 && hypothesis[i - 1] === reference[j - 1];
      const paired = i > 0 && cost === cells[origin[i - 1] + j - 1] + (same ? 0 : 1);
      const extra = !paired && i > 0 && cost === cells[origin[i - 1] + j] + 1;
      if (!extra) {
        partner[--j] = i - 1;
        toReferenceError[j] = referenceRun = paired && same ? referenceRun + 1 : 0;
      }
      if (paired || extra) toHypothesisError[--i] = hypothesisRun = paired && same ? hypothesisRun + 1 : 0;
    }
    return { partner, toHypothesisError, toReferenceError };
  }
}
