import { spread, type JumpCounts, type Jumps } from './jumps.js';
import { MAX_ALIGNED_TOKENS } from './sentences.js';

const row = () => new Float64Array(MAX_ALIGNED_TOKENS);
const ones = row().fill(1);

/**
 * One direction's hidden Markov model, on one pair at a time. Each word of one side (a step) translates a position of
 * the other, or nothing; a word that translates nothing leaves the position as it was.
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
  /** [position]: one over the total weight of the jumps from there. */
  private readonly exits = row();
  private readonly state = row();
  private readonly from = row();
  private readonly to = row();
  private readonly reversed: Jumps;

  constructor(readonly jumps: Jumps) {
    this.reversed = jumps.toReversed();
  }

  reserve(cells: number): void {
    if (cells <= this.cells.length) return;
    this.cells = new Float64Array(2 * cells);
    this.arrivals = new Float64Array(2 * cells);
  }

  /** The forward and backward passes. With `counts`, it also counts the jumps. */
  infer(steps: number, positions: number, counts?: JumpCounts): void {
    const { exits } = this;
    spread(ones, exits, positions, this.reversed);
    for (let i = 0; i < positions; i++) exits[i] = 1 / exits[i];
    const departures: Float64Array[] | undefined = counts && [];
    this.forward(steps, positions, departures);
    const { cells, nulls, arrivals, scales, from, to } = this;
    const future = this.state.fill(1, 0, positions);
    for (let step = steps - 1; step >= 0; step--) {
      const scale = scales[step];
      for (let i = 0, cell = step * positions; i < positions; i++, cell++) {
        const rest = cells[cell] * future[i] * scale;
        from[i] = rest;
        cells[cell] = rest * arrivals[cell];
      }
      if (counts && departures) this.countJumps(departures[step], counts);
      spread(from, to, positions, this.reversed);
      const nothing = nulls[step] * scale;
      for (let i = 0; i < positions; i++) future[i] = to[i] * exits[i] + nothing * future[i];
    }
  }

  private forward(steps: number, positions: number, departures?: Float64Array[]): void {
    const { cells, nulls, arrivals, scales, exits, from, to } = this;
    const past = this.state.fill(1 / positions, 0, positions);
    for (let i = 0; i < positions; i++) from[i] = past[i] * exits[i];
    let scale = 1;
    for (let step = 0; step < steps; step++) {
      departures?.push(from.slice(0, positions).map((chance) => chance * scale));
      spread(from, to, positions, this.jumps);
      const nothing = nulls[step] * scale;
      let total = 0;
      for (let i = 0, cell = step * positions; i < positions; i++, cell++) {
        const arrival = to[i] * scale;
        const chance = arrival * cells[cell] + nothing * past[i];
        arrivals[cell] = arrival;
        past[i] = chance;
        from[i] = chance * exits[i];
        total += chance;
      }
      scales[step] = scale = 1 / total;
    }
  }

  /** For one step of the backward pass, when `from` holds the chance of the rest of the sentence from each position. */
  private countJumps(departure: Float64Array, counts: JumpCounts): void {
    const { from, to, exits, reversed } = this;
    const positions = departure.length;
    spread(from, to, positions, reversed);
    const left = departure.map((chance, i) => chance * to[i] * exits[i]);
    const weigh = (ends: Float64Array, starts: Float64Array, jumps: Jumps) => {
      spread(ends, to, positions, jumps);
      let sum = 0;
      for (let i = 0; i < positions; i++) sum += starts[i] * to[i];
      return sum;
    };
    for (let kind = 0; kind < reversed.length; kind++) {
      const only = reversed.map((weight, k) => (k === reversed.length - 1 - kind ? weight : 0));
      counts.taken[kind] += weigh(from, departure, only);
      counts.expected[kind] += weigh(ones, left, only);
    }
  }
}
