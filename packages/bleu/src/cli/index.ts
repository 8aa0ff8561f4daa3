export { runProgram } from './program.js';
export { runScore } from './score.js';
export { boxTable, escapeLatex, latexTable } from './tables.js';
