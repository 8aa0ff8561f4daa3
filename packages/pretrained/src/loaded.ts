import type { Family } from './families/family.js';
import type { ModelConfig } from './files.js';
import type { Graphs } from './graphs.js';

/** A model in memory, which several uses may share. */
export interface Loaded {
  name: string;
  config: ModelConfig;
  family: Family;
  graphs: Graphs;
}
