export { Lexicon, type LexiconOptions, type Texts } from './lexicon.js';
export { rewritingSchema, type RewritingOptions } from './options.js';
export { pivotTable } from './pivot.js';
export { describeRareWords, RareWordsTally, type RareWordsReport } from './report.js';
export { RareWordRewriter, type Rewriting, type TableSource } from './rewriter.js';
export { formatEntry, readTable, type TableEntry } from './table-file.js';
