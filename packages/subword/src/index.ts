export type { BpeTokenizer } from './bpe-tokenizer.js';
export { learnBpe, type LearnOptions } from './learn.js';
export { parseTokenizer } from './parse.js';
export { Preparation, PREPARATION_STEPS, type PreparationStep, type WordEnds } from './preparation.js';
export { isLanguageToken, type Segmentation, type SentencePieceModel } from './sentencepiece/model.js';
export { SentencePieceTokenizer } from './sentencepiece/tokenizer.js';
export type { Encoding, Tokenizer } from './types.js';
