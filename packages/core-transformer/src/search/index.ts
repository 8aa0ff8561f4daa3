export { searchSchema, type SearchOptions } from './options.js';
export { ModelScorer } from './scorer.js';
export { ModelTranslator } from './translator.js';
export { BeamSearch } from './beam.js';
export { Sampling } from './sampling.js';
export { search, type Decoder, type DecoderStep, type SearchVocabulary, type Strategy } from './search.js';
