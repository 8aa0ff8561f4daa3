export { learnBpe, type LearnOptions } from './learn.js';
export { parseTokenizer } from './bpe-tokenizer.js';
export type { Encoding, Tokenizer } from './types.js';
