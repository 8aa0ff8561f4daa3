export { attentionMaps, type AttentionMap } from './attention-maps.js';
export { AttentionReader, type HeadPlace } from './attention-reader.js';
export { BatchingTranslator } from './batching-translator.js';
export type { SearchExecution } from './execution.js';
export { directionFor } from './inference.js';
export { searchSchema, type SearchOptions } from './options.js';
export { ModelScorer } from './scorer.js';
export { learnShortlist } from './shortlist-file.js';
export { ModelTranslator, type Requests } from './translator.js';

// Searching with another decoder.
export { assembleLine, type SearchedLine } from './assemble.js';
export { splitLine, type Encodes } from './long-lines.js';
export { searchVocabulary } from './setup.js';
export { BeamSearch } from './beam.js';
export { Sampling } from './sampling.js';
export {
  search,
  type Choices,
  type Decoder,
  type DecoderStep,
  type SearchVocabulary,
  type Strategy,
} from './search.js';
