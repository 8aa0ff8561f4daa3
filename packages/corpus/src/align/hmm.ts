import { normalize, type Jumps } from './jumps.js';
import { MAX_ALIGNED_TOKENS } from './sentences.js';
import { settings } from './settings.js';

const row = () => new Float64Array(MAX_ALIGNED_TOKENS);

/**
 * One direction's hidden Markov model, on one pair at a time. Each word of one side (a step) translates a position of
 * the other, or nothing; a word that translates nothing leaves the position as it was.
 *
 * A step costs one sweep over the positions, and not their square. Far jumps decay geometrically, so one running sum
 * holds all those that come from behind the sweep. The sweeps alternate in direction, and each leaves in `pending` the
 * jumps that the next one could not see.
 */
export class Hmm {
  /** [step, position]. The caller writes each word's chance given each position; `infer` leaves each link's chance. */
  cells = new Float64Array(0);
  /** [step]. The caller writes each word's chance of coming from nothing. */
  readonly nulls = row();
  /** [step, position]: the chance of arriving at the position, given the earlier words. */
  private arrivals = new Float64Array(0);
  /** [step]: one over the word's chance, given the earlier words. */
  private readonly scales = row();
  private readonly normalizers = row();
  private readonly state = row();
  private readonly leaving = row();
  private readonly pending = row();

  /** With no jumps, every position is as likely as any other, which is IBM Model 1. */
  constructor(private readonly jumps?: Jumps) {}

  /** Makes room for a pair, and returns `cells`. */
  reserve(cells: number): Float64Array {
    if (cells > this.cells.length) {
      this.cells = new Float64Array(2 * cells);
      this.arrivals = new Float64Array(2 * cells);
    }
    return this.cells;
  }

  infer(steps: number, positions: number): void {
    if (!this.jumps) return this.inferWithoutOrder(steps, positions);
    normalize(this.jumps, positions, this.normalizers);
    this.forward(this.jumps, steps, positions);
    this.backward(this.jumps, steps, positions);
  }

  private inferWithoutOrder(steps: number, positions: number): void {
    const { cells, nulls } = this;
    for (let step = 0, start = 0; step < steps; step++, start += positions) {
      let total = nulls[step] * positions;
      for (let cell = start; cell < start + positions; cell++) total += cells[cell];
      const scale = 1 / total;
      for (let cell = start; cell < start + positions; cell++) cells[cell] *= scale;
    }
  }

  /** `state` is the chance of each position and the words so far, short of the last step's scale. */
  private forward(jumps: Jumps, steps: number, positions: number): void {
    const { cells, nulls, arrivals, scales, normalizers, state, pending } = this;
    const { stay } = jumps;
    const decay = settings.jumpDecay;
    // The first word may arrive anywhere.
    state.fill(0, 0, positions);
    pending.fill(0, 0, positions);
    let anywhere = 1 / positions;
    let scale = 1;
    for (let step = 0; step < steps; step++) {
      const direction = step % 2 === 0 ? 1 : -1;
      const near = direction > 0 ? jumps.on : jumps.back;
      const far = direction > 0 ? jumps.farOn : jumps.farBack;
      const nothing = nulls[step] * scale;
      const unplaced = step === 0 ? nothing / positions : 0;
      const start = step * positions;
      let oldNear = 0,
        oldFar = 0,
        newNear = 0,
        newFar = 0,
        total = 0,
        left = 0;
      for (let n = 0, i = direction > 0 ? 0 : positions - 1; n < positions; n++, i += direction) {
        const before = state[i];
        const normalizer = normalizers[i];
        const arrival = (pending[i] + near * oldNear + far * oldFar + anywhere) * scale;
        const after = arrival * cells[start + i] + nothing * before + unplaced;
        const leaving = after * normalizer;
        arrivals[start + i] = arrival;
        state[i] = after;
        pending[i] = stay * leaving + near * newNear + far * newFar;
        oldFar = oldFar * decay + oldNear;
        oldNear = before * normalizer;
        newFar = newFar * decay + newNear;
        newNear = leaving;
        total += after;
        left += leaving;
      }
      anywhere = jumps.anywhere * left;
      scales[step] = scale = 1 / total;
    }
  }

  /** `state` is the chance of the later words from each position, and `leaving` that with the step's own word. */
  private backward(jumps: Jumps, steps: number, positions: number): void {
    const { cells, nulls, arrivals, scales, normalizers, state, leaving, pending } = this;
    const { stay } = jumps;
    const decay = settings.jumpDecay;
    state.fill(1, 0, positions);
    leaving.fill(0, 0, positions);
    pending.fill(0, 0, positions);
    let anywhere = 0;
    let nothing = 1;
    for (let step = steps - 1; step >= 0; step--) {
      const direction = step % 2 === 0 ? 1 : -1;
      const near = direction > 0 ? jumps.back : jumps.on;
      const far = direction > 0 ? jumps.farBack : jumps.farOn;
      const scale = scales[step];
      const start = step * positions;
      let oldNear = 0,
        oldFar = 0,
        newNear = 0,
        newFar = 0,
        total = 0;
      for (let n = 0, i = direction > 0 ? 0 : positions - 1; n < positions; n++, i += direction) {
        const future = (pending[i] + near * oldNear + far * oldFar + anywhere) * normalizers[i] + nothing * state[i];
        const rest = cells[start + i] * future * scale;
        cells[start + i] = rest * arrivals[start + i];
        state[i] = future;
        pending[i] = stay * rest + near * newNear + far * newFar;
        oldFar = oldFar * decay + oldNear;
        oldNear = leaving[i];
        newFar = newFar * decay + newNear;
        leaving[i] = newNear = rest;
        total += rest;
      }
      anywhere = jumps.anywhere * total;
      nothing = nulls[step] * scale;
    }
  }
}
