// One rank of ranks.test.ts. It compares itself with a single process, and prints what it found.
import { hostname } from 'node:os';
import { generateDialogues } from '@honyaku/corpus';
import { relativeDifference } from '@honyaku/engine';
import { learnBpe } from '@honyaku/subword';
import { createNetwork, initialWeights, joinMpi, presets } from '../src/index.js';
import { plainExample } from '../src/data/example.js';
import { encodePair } from '../src/data/pair-format.js';
import { bytesOf, sha256 } from '../src/storage/safetensors.js';
import { Stepper } from '../src/training/stepper.js';

const records = generateDialogues({ dialogues: 20, seed: 1 });
const tokenizer = learnBpe(
  records.flatMap(({ source, target }) => [source, target]),
  { size: 500 },
);
const shape = { ...presets.tiny, width: 32, feedForward: 64, encoderLayers: 1, decoderLayers: 1 };
const network = createNetwork({ shape, tokenizers: { source: tokenizer, target: tokenizer } });
const examples = records.map((record) => plainExample(encodePair(record, network.tokenizers)));
const options = {
  optimizer: 'muon',
  weightDecay: 0.1,
  clip: 0.5,
  dropout: 0,
  attentionDropout: 0,
  labelSmoothing: 0.1,
  seed: 1,
  freeze: [],
};

const cluster = await joinMpi();
// One rank has its lanes in workers, and the other does not.
const [together, alone] = [{ cluster, threads: 1 + cluster.rank }, { threads: 1 }].map(
  (context) => new Stepper(network, options, context),
);
for (const stepper of [together, alone]) await stepper.load({ weights: initialWeights(network.parameters, 1) });

const differences = [];
const cases = [[examples.slice(0, 20), examples.slice(20, 31)], [examples.slice(0, 25)], [examples.slice(0, 1)]];
for (const batches of cases) {
  const when = { step: 1, progress: 0 };
  const [found, expected] = [await together.gradients(batches, when), await alone.gradients(batches, when)];
  differences.push(
    relativeDifference(found.gradients, expected.gradients),
    found.losses.translation - expected.losses.translation,
  );
}
const before = sha256(bytesOf(await together.weights()));
const steps = cases.map((batches, i) => ({ batches, moment: { step: i + 1, update: i + 1, progress: 0, rate: 1e-4 } }));
const [found, expected] = [await together.steps(steps), await alone.steps(steps)];
differences.push(...found.map(({ gradientNorm }, i) => gradientNorm / expected[i].gradientNorm - 1));
const [shared, single] = [await together.learner(), await alone.learner()];
// Three steps of rounding lie between these two.
differences.push(relativeDifference(shared.optimizerState, single.optimizerState) / 100);
console.log(
  JSON.stringify({ host: hostname(), differences, before, after: sha256(bytesOf(await together.weights())) }),
);
await together.close();
cluster.leave();
