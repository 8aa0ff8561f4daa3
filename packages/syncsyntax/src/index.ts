export { syntaxSchema, type SyntaxOptions } from './options.js';
export { syncSyntax as default } from './technique.js';
