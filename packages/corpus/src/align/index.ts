export { trainAligner, type Aligner, type AlignerOptions, type TokenTranslation } from './aligner.js';
export { formatPharaoh, parsePharaoh, type Link } from './links.js';
export { MAX_ALIGNED_TOKENS, type Token, type TokenPair } from './sentences.js';
export { symmetrize, SYMMETRIZATIONS, type Symmetrization } from './symmetrize.js';
