import { bleu, type BleuOptions } from './metrics/bleu.js';
import { chrf } from './metrics/chrf.js';
import type { Metric, ReferenceStream, Score } from './metrics/metric.js';
import { ribes } from './metrics/ribes.js';
import { ter } from './metrics/ter.js';
import { presentReferences, referenceCount } from './references.js';
import { signature } from './signature.js';
import { corpusStatistics, sentenceStatistics } from './statistics.js';

export type Signed<Result extends Score> = Result & { signature: string };

export interface WarningOptions {
  /** Told when the settings do not suit the references, such as 13a on Japanese. The default is `console.warn`. */
  onWarning?: (message: string) => void;
}

export function corpusScore<Result extends Score>(
  metric: Metric<Result>,
  hypotheses: readonly string[],
  references: readonly ReferenceStream[],
  { onWarning = console.warn }: WarningOptions = {},
): Signed<Result> {
  const totals = corpusStatistics(metric, hypotheses, references).totals();
  const warning = metric.warning?.(references[0]);
  if (warning) onWarning(warning);
  return { ...metric.result(totals), signature: signature(metric, { references: referenceCount(references) }) };
}

export function sentenceScore<Result extends Score>(
  metric: Metric<Result>,
  hypothesis: string,
  references: ReferenceStream,
): Signed<Result> {
  const result = metric.result(sentenceStatistics(metric, hypothesis, references));
  return { ...result, signature: signature(metric, { references: presentReferences(references).length }) };
}

function overCorpus<Options, Result extends Score>(create: (options?: Options) => Metric<Result>) {
  return (hypotheses: readonly string[], references: readonly ReferenceStream[], options?: Options & WarningOptions) =>
    corpusScore(create(options), hypotheses, references, options);
}

function overSentence<Options, Result extends Score>(create: (options?: Options) => Metric<Result>) {
  return (hypothesis: string, references: ReferenceStream, options?: Options) =>
    sentenceScore(create(options), hypothesis, references);
}

/** `references` holds one array per reference translation, each as long as `hypotheses`: `[referencesA, referencesB]`. */
export const corpusBleu = overCorpus(bleu);
export const corpusChrf = overCorpus(chrf);
export const corpusTer = overCorpus(ter);
export const corpusRibes = overCorpus(ribes);

/** Uses the effective order unless told not to, since a short sentence would otherwise score 0. */
export const sentenceBleu = overSentence((options?: BleuOptions) =>
  bleu({ ...options, effectiveOrder: options?.effectiveOrder ?? true }),
);
export const sentenceChrf = overSentence(chrf);
export const sentenceTer = overSentence(ter);
export const sentenceRibes = overSentence(ribes);
