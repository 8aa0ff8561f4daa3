import type { Technique, TrainingOptions } from '@honyaku/core-transformer';
import type { OpenedData } from '../config/data-config.js';
import type { Workshop } from './workshop.js';

export type Options = Omit<TrainingOptions, 'out'>;

/** One model to be trained. */
export interface Task {
  data: OpenedData;
  options: Options;
  techniques: Technique[];
  /** Relative paths in a technique's options start from here. */
  folder: string;
  /** What to do to the trained model's folder. Each may be called again on a model that it has finished. */
  afterwards?: ((model: string) => Promise<void>)[];
}

export interface Prelude {
  /** The files and model folders that its options name. An experiment trains again when their content changes. */
  reads?(task: Task): string[];
  before(task: Task, workshop: Workshop): Promise<Task>;
}
