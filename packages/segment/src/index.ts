export { loadSegmenter, loadSegmenterSync } from './load.js';
export type { Segmenter, Word } from './segmenter.js';
export { splitSentences } from './sentences.js';
export { findVerbatim, type VerbatimSpan } from '@honyaku/common';
