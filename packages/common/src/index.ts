export { explainFileError, HonyakuError, isHonyakuError, type ErrorCode } from './error.js';
export { deriveSeed, Random } from './random.js';
