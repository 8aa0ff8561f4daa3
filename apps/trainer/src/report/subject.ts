import { isHonyakuError } from '@honyaku/common';
import type { Technique } from '@honyaku/core-transformer';
import type { Execution } from '@honyaku/engine';
import type { TestSet } from '../experiment/file/test-set.js';
import type { Results, RowResults } from '../experiment/results/results.js';

/** What a report is about: an experiment, or a run, which is like an experiment with one row. */
export interface Subject {
  results: Results;
  trainings: Training[];
  /** The test sets that are shown in detail. */
  trials: Trial[];
  /** What the reader should know, such as what is left out. */
  notes: string[];
}

export interface Training {
  row: string;
  /** Given if the row has several. */
  seed?: number;
  folder: string;
}

/** A test set, with what the rows that are shown made of it. */
export interface Trial extends Pick<TestSet, 'name' | 'languages' | 'requests' | 'references' | 'tokens'> {
  systems: System[];
}

/** The source's and the target's, if they are known. */
export const languagesOf = ({ languages }: Trial): (string | undefined)[] => languages?.split('-') ?? [];

export interface System {
  row: RowResults;
  /** For each run, its translations. */
  outputs: string[][];
  /** The paths of its first run's files. */
  model?: string;
  explanations?: string;
}

/** How a report runs models. */
export interface Runner {
  plugins: Technique[];
  execution: Execution;
}

/** Users delete models to free space. That costs the report one part, and `notes` is told why. */
export async function unlessUnreadable<Part>(what: string, notes: string[], make: () => Promise<Part>) {
  try {
    return await make();
  } catch (error) {
    if (!isHonyakuError(error)) throw error;
    notes.push(`Left out: ${what}. ${error.message}`);
    console.error(`honyaku: ${notes.at(-1)}`);
    return undefined;
  }
}
