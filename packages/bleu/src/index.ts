export { HonyakuError, isHonyakuError } from '@honyaku/common';
export { bleu, type BleuOptions, type BleuScore, type SmoothMethod } from './metrics/bleu.js';
export { chrf, type ChrfOptions } from './metrics/chrf.js';
export type { Metric, ReferenceStream, Score } from './metrics/metric.js';
export { ribes, type RibesOptions } from './metrics/ribes.js';
export { ter, type TerOptions, type TerScore } from './metrics/ter.js';
export { toStreams } from './references.js';
export {
  corpusBleu,
  corpusChrf,
  corpusRibes,
  corpusScore,
  corpusTer,
  sentenceBleu,
  sentenceChrf,
  sentenceRibes,
  sentenceScore,
  sentenceTer,
  type Signed,
  type WarningOptions,
} from './score.js';
export { signature, type SignatureContext } from './signature.js';
export { confidenceInterval, pairedBootstrap, type Interval } from './significance/bootstrap.js';
export { pairedRandomization } from './significance/randomization.js';
export type { Comparison, ResamplingOptions } from './significance/resampling.js';
export { corpusStatistics, scoreMatrix, sentenceStatistics, Statistics, systemStatistics } from './statistics.js';
export { suitableTokenizer } from './tokenizers/choice.js';
export { loadTokenizer, TOKENIZER_NAMES, type Tokenizer, type TokenizerName } from './tokenizers/index.js';
