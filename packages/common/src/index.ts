export { explainFileError, HonyakuError, isHonyakuError, onFile, type ErrorCode } from './error.js';
export { deriveSeed, Random } from './random.js';
export { repeatable } from './repeatable.js';
export { findVerbatim, type VerbatimSpan } from './verbatim.js';
