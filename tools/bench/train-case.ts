import { Random } from '@honyaku/common';
import type { ParallelRecord } from '@honyaku/corpus';
import { learnBpe } from '@honyaku/subword';
import { shuffledBatches } from '../../packages/core-transformer/src/data/batcher.js';
import { plainExample, type Example } from '../../packages/core-transformer/src/data/example.js';
import { encodePair } from '../../packages/core-transformer/src/data/pair-format.js';
import { createNetwork } from '../../packages/core-transformer/src/model/network.js';
import { initialWeights } from '../../packages/core-transformer/src/model/parameters.js';
import { presets, type Preset } from '../../packages/core-transformer/src/model/shape.js';
import { Stepper, type StepContext, type StepOptions } from '../../packages/core-transformer/src/training/stepper.js';

export const RATE = 1e-3;
export const stepOptions: StepOptions = {
  optimizer: 'adamw',
  weightDecay: 0.01,
  clip: 1,
  dropout: 0.1,
  attentionDropout: 0,
  labelSmoothing: 0.1,
  seed: 1,
  freeze: [],
};

/** A model and its first batches, made as training makes them. */
export function prepareCase(
  records: ParallelRecord[],
  preset: Preset,
  vocabulary: number,
  batchCount: number,
  batchTokens = 2048,
) {
  const tokenizer = learnBpe(
    records.flatMap(({ source, target }) => [source, target]),
    { size: vocabulary },
  );
  const network = createNetwork({ shape: presets[preset], tokenizers: { source: tokenizer, target: tokenizer } });
  const pairs = records
    .map((record) => encodePair(record, network.tokenizers))
    .filter((pair) => Object.values(pair).every(({ length }) => length > 0 && length <= 256));
  const rows = (['source', 'target'] as const).map((side) => pairs.map((pair) => pair[side].length + 1));
  const random = new Random(1);
  const chosen: number[][] = [];
  while (chosen.length < batchCount) chosen.push(...shuffledBatches(rows, batchTokens, random));
  const batches = chosen.slice(0, batchCount).map((batch) => batch.map((index) => plainExample(pairs[index])));
  return { network, weights: initialWeights(network.parameters, 1), batches };
}

export const targetTokens = (batches: Example[][]) =>
  batches.flat().reduce((total, { sequences }) => total + sequences.target.length + 1, 0);

export type Case = ReturnType<typeof prepareCase>;

/** Trains on whichever batches it is given next, and returns the seconds. */
export async function timedSteps({ network, weights }: Case, options: StepOptions, context?: StepContext) {
  const stepper = new Stepper(network, options, context);
  await stepper.load({ weights });
  let step = 0;
  const time = async (batches: Example[][], rateAt: (step: number) => number = () => RATE) => {
    const steps = batches.map((batch) => ({
      batches: [batch],
      moment: { step: ++step, update: step, progress: 0, rate: rateAt(step) },
    }));
    const began = performance.now();
    for (let start = 0; start < steps.length; start += stepper.stepsInCall) {
      await stepper.steps(steps.slice(start, start + stepper.stepsInCall));
    }
    return (performance.now() - began) / 1000;
  };
  return { time, weights: () => stepper.weights(), dispose: () => stepper.close() };
}
