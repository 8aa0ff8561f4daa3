import type { Device } from '@honyaku/engine';
import type { TrainingSet } from '../data/training-set.js';
import type { Model, TechniqueUse } from '../model/network.js';
import type { StepCache } from '../storage/step-cache.js';
import type { Settings } from './options.js';

/** What a run is made from. */
export interface Job {
  settings: Settings;
  set: TrainingSet;
  uses: TechniqueUse[];
  parent?: Model;
  cache: StepCache;
  device: Device;
  /** The run's computing power, in CPU cores. */
  cores: number;
  /** How many processes share each step. */
  ranks: number;
  /** Seconds since this start. */
  elapsed: () => number;
}
