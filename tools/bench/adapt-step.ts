// Prints the time and peak memory of fine-tuning steps on a model like OPUS-MT's. The arguments are the parts to freeze.
import { Random } from '@honyaku/common';
import { learnBpe } from '@honyaku/subword';
import { plainExample } from '../../packages/core-transformer/src/data/example.js';
import { createNetwork } from '../../packages/core-transformer/src/model/network.js';
import { countParameters, initialWeights } from '../../packages/core-transformer/src/model/parameters.js';
import { presets } from '../../packages/core-transformer/src/model/shape.js';
import { trainableParameters } from '../../packages/core-transformer/src/training/freeze.js';
import { median } from './table.js';
import { stepOptions, timedSteps } from './train-case.js';

const STEPS = 3;
const VOCABULARY = 60_000;
/** With their end tokens, they make a batch of 1,024 tokens a side. */
const [SENTENCES, TOKENS] = [32, 31];

const bytes = learnBpe([], { size: 300 });
const tokenizer = bytes.withReserved(Array.from({ length: VOCABULARY - bytes.size }, (_, id) => `<${id}>`));
const network = createNetwork({
  shape: { ...presets.base, norm: 'post', activation: 'swish', outputBias: true, positions: 'halves' },
  tokenizers: { source: tokenizer, target: tokenizer },
});
const random = new Random(1);
const ids = () => Array.from({ length: TOKENS }, () => Math.floor(random.uniform() * VOCABULARY));
const batches = [Array.from({ length: SENTENCES }, () => plainExample({ source: ids(), target: ids() }))];

const freeze = process.argv.slice(2);
const steps = await timedSteps(
  { network, weights: initialWeights(network.parameters, 1), batches },
  { ...stepOptions, freeze },
);
// The first step also builds the graphs.
await steps.time(batches);
const [times, began] = [[] as number[], process.cpuUsage()];
for (let step = 0; step < STEPS; step++) times.push(await steps.time(batches));
const { user, system } = process.cpuUsage(began);
await steps.dispose();
console.log(
  JSON.stringify({
    seconds: median(times),
    'CPU seconds': (user + system) / 1e6 / STEPS,
    'peak MB': process.resourceUsage().maxRSS / 1024,
    'trained parameters': countParameters(trainableParameters(network, freeze)),
  }),
);
