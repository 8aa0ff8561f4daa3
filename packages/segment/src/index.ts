export { splitSentences } from './sentences.js';
