import type { Prelude } from './prelude.js';

export const prelude: Prelude = { before: (task) => Promise.resolve(task) };
