import { HonyakuError } from '@honyaku/common';

/** One reference translation of the whole test set. A sentence that it does not cover is `null` or `undefined`. */
export type ReferenceStream = readonly (string | null | undefined)[];

export interface Score {
  /** Such as `BLEU` or `chrF2++`. */
  name: string;
  /** On a scale of 100. */
  score: number;
  /** The parts of the score, as sacreBLEU prints them after it. */
  verbose?: string;
}

/** Typed as a method, which lets metrics that parse differently share one list. */
type Comparer<Parsed> = { compare(hypothesis: Parsed): number[] }['compare'];

/**
 * A metric is counts for each sentence, which add up over a corpus, and a formula over their totals.
 * Resampling, streaming and MBR all work on the counts, and so serve every metric.
 */
export interface Metric<Result extends Score = Score, Parsed = unknown> {
  name: string;
  /** What each of a sentence's statistics counts. */
  columns: readonly string[];
  /** The settings that a signature records: name, short name and value. */
  settings: readonly (readonly [string, string, string | number | boolean])[];
  /** Does the work on a hypothesis that needs no reference. */
  parse(hypothesis: string): Parsed;
  /** Indexes one sentence's references. The function returned gives the statistics of any hypothesis against them. */
  against(references: readonly string[]): Comparer<Parsed>;
  /**
   * A faster way to compare texts with each other, each serving as a lone reference. The function returned takes their
   * places, is quickest when the hypothesis changes least often, and may reuse its result's array.
   */
  among?(texts: readonly string[]): (hypothesis: number, reference: number) => ArrayLike<number>;
  /** The score for one sentence's statistics, or for any sum of them. */
  value(totals: ArrayLike<number>): number;
  /** The same with its details. */
  result(totals: ArrayLike<number>): Result;
  /** Says so if these settings do not suit the references. */
  warning?(references: ReferenceStream): string | undefined;
}

export function checkRange(name: string, value: number, least: number, most: number, whole = true): void {
  if (value >= least && value <= most && (!whole || Number.isInteger(value))) return;
  const kind = whole ? 'a whole number' : 'a number';
  throw new HonyakuError('option', `${name} must be ${kind} from ${least} to ${most}, not ${value}.`);
}

/** TER and RIBES keep hundreds of bytes for each word of a line. */
const MAX_WORDS = 200_000;

export function withinWordLimit(metric: string, words: string[]): string[] {
  if (words.length <= MAX_WORDS) return words;
  const cause = `${metric} takes at most ${MAX_WORDS} words a line, not ${words.length}`;
  throw new HonyakuError('input', `${cause}; put one sentence on each line.`);
}
