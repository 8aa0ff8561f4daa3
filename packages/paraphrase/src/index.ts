export { denoisingPair, denoisingPairs } from './denoiser/pairs.js';
export {
  DEFAULT_MASKED_MODEL,
  openMaskedModel,
  type Filler,
  type MaskedModel,
  type MaskedModelOptions,
} from './bert/masked-model.js';
export { combineParaphrasers } from './combine.js';
export { Protection, type ProtectionOptions } from './protection.js';
export { MAX_PARAPHRASES } from './select.js';
export { TranslatorParaphraser } from './translator-paraphraser.js';
export { openVectors } from './vectors/open.js';
export { trainVectors, vectorSettingsSchema, type VectorOptions } from './vectors/train.js';
export { cosine, type WordVectors } from './vectors/vectors.js';
export { WordParaphraser, type WordOptions, type WordParaphrase } from './word-paraphraser.js';
export { findWords, type Span } from './words.js';
export * from './rare/index.js';
