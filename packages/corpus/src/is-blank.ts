import type { ParallelRecord } from './types.js';

/** Whether a side has no text, so that the pair teaches nothing. */
export const isBlank = ({ source, target }: ParallelRecord) => !source.trim() || !target.trim();
