export { countParses } from './attention/parses.js';
export { syntaxSchema, type SyntaxOptions } from './options.js';
export { syncSyntax as default } from './technique.js';
export { canParse, ModelParser, type ParseRequest } from './trees/parser.js';
export type { Arc } from './trees/word-arcs.js';
