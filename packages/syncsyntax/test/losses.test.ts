import { Random } from '@honyaku/common';
import { batchInputs, createNetwork, Forward, initialWeights, makeExample, presets } from '@honyaku/core-transformer';
import { div, runOnce, valueAndGradients } from '@honyaku/engine';
import { beforeAll, describe, expect, test } from 'vitest';
import { askOracle, hasPython } from '../../../tools/test-support.js';
import { joinGroups, takeGroup } from '../../core-transformer/src/named-groups.js';
import { readSafetensors, writeSafetensors } from '../../core-transformer/src/storage/safetensors.js';
import { newPath, pluginOf, records, small, tokenizer } from '../../core-transformer/test/support.js';
import { synchronyError } from '../src/attention/losses.js';
import syncSyntax from '../src/index.js';

const tensor = (shape, ...values) => ({ data: Float32Array.from(values), shape });

test.each([
  // M = [[1, 0], [1, 0]], whose second row has the softmax [0.731, 0.269].
  ['softmax', 0.0571],
  ['sum', 0.02],
  ['none', 0.02],
])('the worked example of the synchronous loss, with "normalise: %s"', async (normalise, expected) => {
  const square = (...values) => tensor([1, 1, 2, 2], ...values);
  const inputs = {
    ...{ source: square(0, 1, 0, 1), cross: square(0, 1, 1, 0), target: square(1, 0, 0.9, 0.1) },
    ...{ mask: tensor([1, 2], 1, 1), futureBias: tensor([2, 2], 0, -1e9, 0, 0) },
  };
  const { loss } = await runOnce((given) => ({ loss: synchronyError(given, given, normalise) }), inputs);
  expect(loss.data[0]).toBeCloseTo(expected, 4);
});

/** Puts none, one or two tokens before each source. */
const prefixing = pluginOf('prefix', {
  annotate: ({ sequences, prefixes }) => void (prefixes.source = Array(sequences.target.length % 3).fill(9)),
});

function caseOf(options, shape, others = []) {
  const network = createNetwork({
    shape: { ...presets.tiny, ...small, activation: 'swish', encoderLayers: 2, decoderLayers: 3, ...shape },
    tokenizers: { source: tokenizer, target: tokenizer },
    techniques: [{ technique: syncSyntax, options }, ...others.map((technique) => ({ technique }))],
  });
  const [weights, random] = [initialWeights(network.parameters, 1), new Random(1)];
  // Zero biases would hide mistakes, and so would attention that is nearly even.
  for (const { data } of Object.values(weights)) data.forEach((_, i) => (data[i] += 0.15 * random.normal()));
  // Some pairs are parsed on one side alone, and some on neither.
  const examples = records.slice(0, 9).map(({ source, target, fields: { sourceTree, targetTree } }, i) => {
    const fields = { ...(i % 3 > 0 && { sourceTree }), ...(i % 4 > 0 && { targetTree }) };
    const sequences = { source: tokenizer.encode(source), target: tokenizer.encode(target) };
    return makeExample(network, sequences, { sentence: { source, target, fields }, input: 'source', training: {} });
  });
  return { network, weights, examples, options };
}

/** Each term's mean as `TERM/loss`, and its gradients as `TERM/WEIGHT`. */
function run({ network, weights, examples }, terms) {
  const each = (inputs) =>
    terms.map((name) => {
      const own = takeGroup(inputs, '$weights');
      const count = examples.reduce((total, example) => total + network.losses[name].count(example), 0);
      const mean = () => ({ loss: div(network.losses[name].sum(new Forward(network, own, inputs)), count) });
      const { values, gradients } = valueAndGradients(mean, own);
      return [name, { ...values, ...gradients }];
    });
  const inputs = { ...joinGroups({ $weights: weights }), ...batchInputs(network, examples) };
  return runOnce((given) => joinGroups(Object.fromEntries(each(given))), inputs, { threads: 1 });
}

/** Each tensor to 1e-4 of its own size. Those that should be zero hold rounding errors alone. */
function expectClose(found, expected) {
  expect(Object.keys(found).sort()).toEqual(Object.keys(expected).sort());
  for (const [name, { data }] of Object.entries(expected)) {
    const largest = (values) => values.reduce((most, value) => Math.max(most, Math.abs(value)), 0);
    const gap = largest(data.map((value, i) => value - found[name].data[i]));
    expect.soft(gap, name).toBeLessThan(1e-4 * largest(data) + 1e-7);
  }
}

const all = ['translation', 'sourceDependency', 'targetDependency', 'synchrony'];
const cases = [
  { name: 'the defaults, after a prefix', terms: all, ...caseOf({}, {}, [prefixing]) },
  { name: 'row sums, one head', terms: ['synchrony'], ...caseOf({ normalise: 'sum', layer: 1 }, { heads: 1 }) },
  { name: 'no normalising', terms: ['synchrony'], ...caseOf({ normalise: 'none', crossLayer: 3 }, { norm: 'post' }) },
];

describe.runIf(hasPython())('from the same weights as PyTorch', () => {
  const expected = new Map();
  beforeAll(async () => {
    const jobs = [];
    for (const { network, weights, examples, options } of cases) {
      const { layer = 2, crossLayer = 2, normalise = 'softmax' } = options;
      const pairs = examples.map(({ sequences, features, prefixes: { source: prefix = [] } }) => ({
        source: [...prefix, ...sequences.source],
        target: sequences.target,
        sourceHeads: [
          ...prefix.map(() => null),
          ...(features['syncsyntax.sourceHead'] ?? []).map((head) => head + prefix.length),
        ],
        targetHeads: features['syncsyntax.targetHead'] ?? [],
      }));
      const places = { layer: layer - 1, crossLayer: crossLayer - 1, weights: newPath(), out: newPath() };
      await writeSafetensors(places.weights, weights);
      jobs.push({ ...places, shape: network.shape, pairs, normalise });
    }
    for (const [i, losses] of askOracle('torch_syntax.py', jobs).entries())
      expected.set(cases[i].name, { losses, gradients: (await readSafetensors(jobs[i].out)).tensors });
  });

  test.each(cases)('each loss and its gradients agree: $name', async (given) => {
    const [found, { losses, gradients }] = [await run(given, given.terms), expected.get(given.name)];
    for (const term of given.terms) {
      const { loss, ...own } = takeGroup(found, term);
      expect(Math.abs(loss.data[0] / losses[term] - 1), term).toBeLessThan(1e-4);
      expectClose(own, takeGroup(gradients, term));
    }
  });
});
