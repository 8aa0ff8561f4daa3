import type { Device } from '@honyaku/engine';
import type { Learner } from '../training/replica.js';
import type { Step, StepOptions } from '../training/stepper.js';

/** Processes that train one model together. Every one of them must make the same calls, in the same order. */
export interface Cluster {
  /** Counts from 0. Rank 0 reads the data, decides everything and writes the files. */
  readonly rank: number;
  readonly size: number;
  /** Replaces the values with their sums over all ranks. */
  sum(values: Float32Array): void;
  /** The values are a stretch for each rank, of these lengths. It fills in the others' stretches from theirs. */
  gather(values: Float32Array, counts: number[]): void;
  /** Gives every other rank what rank 0 passes. */
  broadcast<Message>(message?: Message): Message;
}

/** What rank 0 tells the others to do. */
export type Order =
  /** The files are those of a model folder, by path, without its weights. */
  | { to: 'define'; files: Record<string, Uint8Array>; options: StepOptions; device: Device }
  | { to: 'load'; learner: Learner }
  | { to: 'step'; steps: Step[] }
  | { to: 'save' }
  | { to: 'stop' };
