import { HonyakuError, repeatable } from '@honyaku/common';
import { holdOut, keeping, type ParallelRecord } from '@honyaku/corpus';
import { survey, type Records, type Survey } from './survey.js';

export interface TrainingData {
  /** It is read more than once, and never held in memory. */
  train: Records;
  /** Without it, some of `train` is held out. */
  dev?: readonly ParallelRecord[];
}

const devSize = (pairs: number) => Math.min(Math.ceil(pairs / 20), 500);

/** A corpus that has been read through once, and parted from its dev set. */
export interface TrainingSet extends Omit<Survey, 'records'> {
  train: AsyncIterable<ParallelRecord>;
  dev: readonly ParallelRecord[];
  /** Absent if the dev set was held out. */
  devHash?: string;
}

async function surveyUsable(records: Records, kind: string): Promise<Survey> {
  const found = await survey(records);
  if (found.sample.length > 0) return found;
  throw new HonyakuError('input', `No ${kind} pair has text on both sides; put one sentence on each line.`);
}

export async function openTrainingSet(data: TrainingData): Promise<TrainingSet> {
  const given = data.dev && (await surveyUsable(data.dev, 'dev'));
  const { records, sample, ...totals } = await surveyUsable(data.train, 'training');
  // The seed is fixed, so that runs which differ in theirs are measured on the same sentences.
  const dev = data.dev ?? holdOut(sample, { size: devSize(sample.length), seed: 1 }).dev;
  const heldOut = new Set(data.dev ? [] : dev.map(({ source }) => source.trim()));
  const isTrainedOn = ({ source }: ParallelRecord) => !heldOut.has(source.trim());
  async function* train() {
    let seen = 0;
    const keep = keeping(isTrainedOn);
    for await (const record of data.train) {
      seen++;
      const [kept] = keep([record]);
      if (kept) yield kept;
    }
    if (seen === records) return;
    const cure = 'give data that stays the same and can be read more than once';
    throw new HonyakuError('input', `The training data had ${records} pairs, and then ${seen}; ${cure}.`);
  }
  return { ...totals, sample: keeping(isTrainedOn)(sample), train: repeatable(train), dev, devHash: given?.hash };
}

/** Stands for the set's training records in a cache key. */
export const cacheKeyOf = ({ hash, devHash }: TrainingSet) => ({ hash, heldOut: devHash === undefined });
