export { runProgram } from './program.js';
export { runScore } from './score.js';
