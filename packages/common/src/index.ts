export { explainFileError, HonyakuError, isHonyakuError, onFile, type ErrorCode } from './error.js';
export { inGroups } from './in-groups.js';
export { isObject, type JsonObject } from './is-object.js';
export { deriveSeed, Random } from './random.js';
export { repeatable } from './repeatable.js';
export { findVerbatim, type VerbatimSpan } from './verbatim.js';
