export * from './align/index.js';
export { generateDialogues, type DialogueFields, type DialogueRecord } from './dialogues/generate.js';
export type { Domain, Subject } from './dialogues/lexicon.js';
export type { TreeWord } from './dialogues/tree.js';
export type { Politeness } from './dialogues/clause.js';
export { holdOut } from './hold-out.js';
export { readParallel, streamParallel, type ParallelFiles } from './parallel.js';
export type * from './types.js';
