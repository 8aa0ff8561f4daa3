import { bleu, suitableTokenizer, type BleuOptions, type Metric } from '@honyaku/bleu';
import { HonyakuError } from '@honyaku/common';
import { distinct } from './candidates.js';
import { choiceOf, placeOfBest } from './choose.js';
import type { CandidateList, Choice } from './types.js';

/** One array for each reference translation, each as long as the lists: `[references]`. */
export type References = readonly (readonly string[])[];

export function checkReferences(references: References, sentences: number): void {
  const fits = (stream: readonly string[]) => typeof stream === 'object' && stream.length === sentences;
  if (references.length > 0 && sentences > 0 && references.every(fits)) return;
  const cure = 'give one array for each reference translation, with a line for each sentence';
  throw new HonyakuError('input', `The references do not match the ${sentences} sentences; ${cure}.`);
}

/** BLEU with the tokeniser that the references call for. */
export const bleuFor = (references: References, options: BleuOptions = {}, languages?: string): Metric =>
  bleu({ ...options, tokenize: options.tokenize ?? suitableTokenizer(references[0], languages?.split('-')[1]) });

/** The metric's counts, as `[sentence][candidate][column]`. */
export function statisticsOf(lists: readonly CandidateList[], references: References, metric: Metric): number[][][] {
  return lists.map(({ candidates }, i) => {
    const compare = metric.against(references.map((stream) => stream[i]));
    return candidates.map(({ text }) => compare(metric.parse(text)));
  });
}

/** The candidates with the best sentence BLEU, which is each one's total. It shows how much a reranker could gain. */
export function oracle(lists: readonly CandidateList[], references: References, options: BleuOptions = {}): Choice[] {
  checkReferences(references, lists.length);
  const metric = bleuFor(references, { effectiveOrder: true, ...options });
  const merged = lists.map((list) => ({ ...list, candidates: distinct(list) }));
  return statisticsOf(merged, references, metric).map((statistics, i) => {
    const totals = statistics.map((own) => metric.value(own));
    return choiceOf(merged[i], totals, placeOfBest(totals), 'oracle');
  });
}
