export { loadPretrained } from './load.js';
export { pretrainedSchema, type PretrainedOptions, type UseOptions } from './options.js';
export type { PretrainedModel } from './pretrained-model.js';
