export { dualSchema, type DualOptions } from './options.js';
export { dualRecon as default } from './technique.js';
