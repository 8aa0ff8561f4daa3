import { Hmm } from './hmm.js';
import type { JumpCounts, Jumps } from './jumps.js';
import type { Lexicon } from './lexicon.js';
import { settings } from './settings.js';

/** What is known of one language, for the direction that explains its words. */
export interface SideParameters {
  /** [word]: its share of the text. */
  frequencies: Float64Array;
  /** [word]: its share of the words that translate nothing. */
  unlinked: Float64Array;
  jumps: Jumps;
}

/** The two directions over one lexicon. */
export class AlignmentModel {
  /** Explains each target word by a source position. */
  readonly forward: Hmm;
  /** Explains each source word by a target position. */
  readonly reverse: Hmm;
  private readonly sourceScales: Float64Array;
  private readonly targetScales: Float64Array;

  constructor(
    readonly lexicon: Lexicon,
    readonly source: SideParameters,
    readonly target: SideParameters,
  ) {
    this.forward = new Hmm(target.jumps);
    this.reverse = new Hmm(source.jumps);
    const scale = (total: number) => (1 - settings.nullChance) / (total + settings.smoothing);
    this.sourceScales = lexicon.sourceTotals.map(scale);
    this.targetScales = lexicon.targetTotals.map(scale);
  }

  /** Leaves each link's chance in `forward.cells`, as [target, source], and in `reverse.cells`, as [source, target]. */
  infer(source: Int32Array, target: Int32Array, jumps?: { source: JumpCounts; target: JumpCounts }): void {
    this.emit(source, target);
    this.forward.infer(target.length, source.length, jumps?.target);
    this.reverse.infer(source.length, target.length, jumps?.source);
  }

  /** Writes each word's chance given each word of the other side, and given nothing. */
  private emit(source: Int32Array, target: Int32Array): void {
    const { forward, reverse, sourceScales, targetScales } = this;
    const { smoothing, nullChance } = settings;
    forward.reserve(source.length * target.length);
    reverse.reserve(source.length * target.length);
    const forwardCells = forward.cells;
    const reverseCells = reverse.cells;
    const targetFrequencies = this.target.frequencies;
    this.lexicon.lookUp(source, target, reverseCells);
    for (let i = 0, cell = 0; i < source.length; i++) {
      const scale = sourceScales[source[i]];
      const prior = smoothing * this.source.frequencies[source[i]];
      for (let j = 0; j < target.length; j++, cell++) {
        const count = reverseCells[cell];
        forwardCells[j * source.length + i] = (count + smoothing * targetFrequencies[target[j]]) * scale;
        reverseCells[cell] = (count + prior) * targetScales[target[j]];
      }
      reverse.nulls[i] = nullChance * this.source.unlinked[source[i]];
    }
    for (let j = 0; j < target.length; j++) forward.nulls[j] = nullChance * this.target.unlinked[target[j]];
  }
}
