import { Hmm } from './hmm.js';
import type { Jumps } from './jumps.js';
import type { Lexicon } from './lexicon.js';
import type { LinkCounts } from './link-counts.js';
import { settings } from './settings.js';

export type Sides<Value> = Record<'source' | 'target', Value>;

/** The two directions over one lexicon. Each method takes a pair of sentences as word indices. */
export class AlignmentModel {
  /** Explains each target word by a source position; its cells are [target, source]. */
  private readonly forward: Hmm;
  /** Explains each source word by a target position; its cells are [source, target]. */
  private readonly reverse: Hmm;
  /** [word]: turns its counts into chances. */
  private readonly scales: Sides<Float64Array>;

  /** `frequencies` holds each word's share of its text, and `jumps` those of the direction that explains the side. */
  constructor(
    readonly lexicon: Lexicon,
    private readonly frequencies: Sides<Float64Array>,
    readonly jumps?: Sides<Jumps>,
  ) {
    this.forward = new Hmm(jumps?.target);
    this.reverse = new Hmm(jumps?.source);
    const scale = (total: number) => (1 - settings.nullChance) / (total + settings.smoothing);
    this.scales = { source: lexicon.sourceTotals.map(scale), target: lexicon.targetTotals.map(scale) };
  }

  /** A link counts as far as both directions believe in it, which keeps a rare word from collecting its neighbours'. */
  countLinks(source: Int32Array, target: Int32Array, links: Pick<LinkCounts, 'add'>): void {
    const { forward, reverse } = this.infer(source, target);
    const least = settings.leastCounted;
    for (let i = 0, cell = 0; i < source.length; i++) {
      for (let j = 0; j < target.length; j++, cell++) {
        const agreed = reverse[cell] * forward[j * source.length + i];
        if (agreed > least) links.add(source[i], target[j], agreed);
      }
    }
  }

  /** For each word, the position in the other side that the two directions on average like best, or -1. */
  partners(source: Int32Array, target: Int32Array): Sides<number[]> {
    const { forward, reverse } = this.infer(source, target);
    const partners = { source: Array<number>(source.length).fill(-1), target: Array<number>(target.length).fill(-1) };
    const chanceOf = (i: number, j: number) => (reverse[i * target.length + j] + forward[j * source.length + i]) / 2;
    for (let i = 0; i < source.length; i++) {
      for (let j = 0; j < target.length; j++) {
        const chance = chanceOf(i, j);
        if (chance <= settings.leastLinked) continue;
        if (partners.source[i] < 0 || chance > chanceOf(i, partners.source[i])) partners.source[i] = j;
        if (partners.target[j] < 0 || chance > chanceOf(partners.target[j], j)) partners.target[j] = i;
      }
    }
    return partners;
  }

  /** Each link's chance in each direction, valid until the next call. */
  private infer(source: Int32Array, target: Int32Array) {
    this.emit(source, target);
    this.forward.infer(target.length, source.length);
    this.reverse.infer(source.length, target.length);
    return { forward: this.forward.cells, reverse: this.reverse.cells };
  }

  /** Writes each word's chance given each word of the other side, and given nothing. */
  private emit(source: Int32Array, target: Int32Array): void {
    const { forward, reverse, frequencies } = this;
    const { source: sourceScales, target: targetScales } = this.scales;
    const { smoothing, nullChance } = settings;
    const [sources, targets] = [source.length, target.length];
    const forwardCells = forward.reserve(sources * targets);
    const reverseCells = reverse.reserve(sources * targets);
    const targetNulls = forward.nulls;
    for (let j = 0; j < targets; j++) targetNulls[j] = nullChance * frequencies.target[target[j]];
    // A word's chance of coming from nothing is its frequency, scaled, and so is its smoothing.
    const nullToPrior = smoothing / nullChance;
    this.lexicon.lookUp(source, target, reverseCells);
    for (let i = 0, cell = 0; i < sources; i++) {
      reverse.nulls[i] = nullChance * frequencies.source[source[i]];
      const prior = nullToPrior * reverse.nulls[i];
      const scale = sourceScales[source[i]];
      for (let j = 0; j < targets; j++, cell++) {
        const count = reverseCells[cell];
        forwardCells[j * sources + i] = (count + nullToPrior * targetNulls[j]) * scale;
        reverseCells[cell] = (count + prior) * targetScales[target[j]];
      }
    }
    // Final punctuation occurs in nearly every pair, so counts alone cannot tell what it goes with.
    if (sources * targets === 0) return;
    forwardCells[sources * targets - 1] *= settings.lastWordsBonus;
    reverseCells[sources * targets - 1] *= settings.lastWordsBonus;
  }
}
