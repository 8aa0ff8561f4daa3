import type { TrainingData, TrainingOptions } from '@honyaku/core-transformer';
import type { Workshop } from './workshop.js';

export type Options = Omit<TrainingOptions, 'out'>;

/** One model to be trained. */
export interface Task {
  data: TrainingData;
  options: Options;
  /** Relative paths in a technique's options start from here. */
  folder: string;
}

export interface Prelude {
  /** The files and model folders that its options name. An experiment trains again when their content changes. */
  reads?(task: Task): string[];
  before?(task: Task, workshop: Workshop): Promise<Task>;
  /** It may be called again on a model that it has finished. */
  after?(model: string, task: Task, workshop: Workshop): Promise<void>;
}
