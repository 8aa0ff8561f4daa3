export { Lanes } from './lanes.js';
export type { Stage } from './repeat.js';
