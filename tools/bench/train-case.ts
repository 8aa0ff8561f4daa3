import { Random } from '@honyaku/common';
import type { ParallelRecord } from '@honyaku/corpus';
import { learnBpe } from '@honyaku/subword';
import { shuffledBatches } from '../../packages/core-transformer/src/data/batcher.js';
import { plainExample, type Example } from '../../packages/core-transformer/src/data/example.js';
import { encodePair } from '../../packages/core-transformer/src/data/pair-format.js';
import { createNetwork } from '../../packages/core-transformer/src/model/network.js';
import { initialWeights } from '../../packages/core-transformer/src/model/parameters.js';
import { presets, type Preset } from '../../packages/core-transformer/src/model/shape.js';
import { Stepper, type StepOptions } from '../../packages/core-transformer/src/training/stepper.js';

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
export function prepareCase(records: ParallelRecord[], preset: Preset, vocabulary: number, batchCount: number) {
  const tokenizer = learnBpe(
    records.flatMap(({ source, target }) => [source, target]),
    { size: vocabulary },
  );
  const network = createNetwork({ shape: presets[preset], tokenizers: { source: tokenizer, target: tokenizer } });
  const pairs = records
    .map((record) => encodePair(record, network.tokenizers))
    .filter((pair) => Object.values(pair).every(({ length }) => length > 0 && length <= 256));
  const rows = (['source', 'target'] as const).map((side) => pairs.map((pair) => pair[side].length + 1));
  const chosen = shuffledBatches(rows, 2048, new Random(1)).slice(0, batchCount);
  const batches = chosen.map((batch) => batch.map((index) => plainExample(pairs[index])));
  return { network, weights: initialWeights(network.parameters, 1), batches };
}

export const targetTokens = (batches: Example[][]) =>
  batches.flat().reduce((total, { sequences }) => total + sequences.target.length + 1, 0);

/** Trains on whichever batches it is given next, and returns the seconds. */
export async function timedSteps({ network, weights }: ReturnType<typeof prepareCase>, options: StepOptions) {
  const stepper = new Stepper(network, options);
  await stepper.load({ weights });
  let step = 0;
  const time = async (batches: Example[][]) => {
    const began = performance.now();
    for (const batch of batches) {
      step++;
      await stepper.steps([{ batches: [batch], moment: { step, update: step, progress: 0, rate: RATE } }]);
    }
    return (performance.now() - began) / 1000;
  };
  return { time, dispose: () => stepper.close() };
}
