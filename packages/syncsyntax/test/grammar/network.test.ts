import { Random } from '@honyaku/common';
import {
  batchInputs,
  createNetwork,
  defineTechnique,
  Forward,
  makeExample,
  presets,
  z,
} from '@honyaku/core-transformer';
import { add, createProgram, div, mapValues, mul, runOnce, sizeOfShape, sum, valueAndGradients } from '@honyaku/engine';
import { learnBpe } from '@honyaku/subword';
import { describe, expect, test } from 'vitest';
import { askOracle, hasPython } from '../../../../tools/test-support.js';
import { learnGrammar } from '../../src/grammar/learn.js';
import syncSyntax from '../../src/index.js';
import { pairs, repeatable, small } from './support.js';

const records = pairs(40, 1);
const tokenizer = learnBpe(
  records.flatMap(({ source, target }) => [source, target]),
  { size: 500 },
);
const files = await learnGrammar(repeatable(records), (_, __, make) => make());
const LOSSES = ['distanceClass', 'distanceSquared', 'distanceRank'];

const random = new Random('network');
const drawn = (shape) => ({ shape, data: new Float32Array(sizeOfShape(shape)).map(() => 0.3 * random.normal()) });

function networkWith(options = {}, ...others) {
  return createNetwork({
    shape: { ...presets.tiny, ...small },
    tokenizers: { source: tokenizer, target: tokenizer },
    techniques: [
      { technique: syncSyntax, options: { method: 'distance', ...options }, files },
      ...others.map((plugin) => ({
        technique: defineTechnique({ name: 'other', options: z.any(), create: () => plugin }),
      })),
    ],
  });
}

/** One stack for each language, as both encoder and decoder. */
const bothWays = {
  architecture({ stacks, passes, directions }) {
    stacks.encoder.memories.push('cross');
    const of = (language, stack) => ({ language, sequence: language, stack });
    passes.push(
      { name: 'encodeBack', role: 'encoder', ...of('target', 'decoder'), memories: {} },
      { name: 'decodeBack', role: 'decoder', ...of('source', 'encoder'), memories: { cross: 'encodeBack' } },
    );
    directions.push({ name: 'back', input: 'target', pass: 'decodeBack' });
  },
};

function exampleOf(source, target, prefix = []) {
  const ids = (length) => Array.from({ length }, () => 300 + random.below(100));
  return {
    sequences: { source: ids(source.length), target: ids(target.length ?? target) },
    prefixes: { source: prefix },
    features: { 'syncsyntax.given.source': source, ...(target.length && { 'syncsyntax.expected.target': target }) },
  };
}

// The second has a tag, and the third no tree.
const examples = [exampleOf([3, 1, 2, 4], [3, 0, 2, 1, 2, 4]), exampleOf([0, 31], [1, 31], [5]), exampleOf([1], 3)];

describe('the embedding and the losses', () => {
  const network = networkWith();
  const own = Object.entries(network.parameters).filter(([name]) => name.startsWith('syncsyntax'));
  const weights = Object.fromEntries(own.map(([name, { shape }]) => [name, drawn(shape)]));
  const [words, probe, states] = [11, 11, 14].map((rows) => drawn([rows, small.width]));
  const leaves = { ...weights, words, states };

  /** Each term with its gradients, for given word embeddings and decoder states. */
  function terms(inputs) {
    const outputs = {};
    for (const name of ['embedding', ...LOSSES]) {
      const isUsed = (leaf) => /classifier|states/.test(leaf) === (name !== 'embedding');
      const variables = Object.fromEntries(
        Object.keys(leaves).flatMap((leaf) => (isUsed(leaf) ? [[leaf, inputs[leaf]]] : [])),
      );
      const { values, gradients } = valueAndGradients(() => {
        const forward = new Forward(network, inputs, inputs);
        forward.pass = (pass) => ({ ...forward.site(pass), states: inputs.states });
        if (name === 'embedding')
          return { loss: sum(mul(network.plugins[0].embedTokens(inputs.words, forward.site('encode')), inputs.probe)) };
        const count = examples.reduce((total, example) => total + network.losses[name].count(example), 0);
        return { loss: div(network.losses[name].sum(forward), count) };
      }, variables);
      outputs[name] = values.loss;
      for (const leaf in gradients) outputs[`${name} ${leaf}`] = gradients[leaf];
    }
    return outputs;
  }
  const along = (tensor, pass) => ({ ...tensor, axes: [`${pass}/tokens`] });
  const inputs = {
    ...weights,
    ...batchInputs(network, examples),
    words: along(words, 'encode'),
    probe: along(probe, 'encode'),
    states: along(states, 'decode'),
  };

  function expectClose(found, expected, name) {
    const largest = (values) => Math.max(...values.map(Math.abs));
    expect(largest([...found].map((value, i) => value - expected[i])) / largest([...expected]), name).toBeLessThan(
      1e-4,
    );
  }

  test.runIf(hasPython())('agree with PyTorch, and so do their gradients', async () => {
    const listed = ({ shape, data }) => ({ shape, data: [...data] });
    const answer = askOracle('torch_distances.py', {
      weights: mapValues(weights, listed),
      ...mapValues({ words, probe, states }, listed),
      given: [3, 1, 2, 4, null, null, 0, 31, null, 1, null],
      expected: [[3, 0, 2, 1, 2, 4, null], [1, 31, null], Array(4).fill(null)],
    });
    const found = await runOnce(terms, inputs);
    const expected = Object.entries(answer).flatMap(([name, { value, gradients }]) => [
      [name, [value]],
      ...Object.entries(gradients).map(([leaf, gradient]) => [`${name} ${leaf}`, gradient]),
    ]);
    expect(Object.keys(found).sort()).toEqual(expected.map(([name]) => name).sort());
    for (const [name, values] of expected) expectClose(found[name].data, values, name);
  });
});

test('no pass reads expected distances, a decoder reads none at all, and each direction has the losses', async () => {
  const network = networkWith({}, bothWays);
  const weights = mapValues(network.parameters, ({ shape }) => drawn(shape));
  const program = createProgram((inputs) => {
    const forward = new Forward(network, inputs, inputs);
    const loss = LOSSES.map((name) => network.losses[name].sum(forward)).reduce((a, b) => add(a, b));
    return { forth: forward.pass('decode').states, back: forward.pass('decodeBack').states, loss };
  });
  const names = Object.keys(network.features);
  const example = { ...exampleOf([1, 2, 3], 3), features: Object.fromEntries(names.map((name) => [name, [1, 2, 3]])) };
  const outputs = (changed) =>
    program.run({
      ...weights,
      ...batchInputs(network, [{ ...example, features: { ...example.features, ...changed } }]),
    });
  const before = await outputs();
  const affected = {};
  for (const name of names) {
    const after = await outputs({ [name]: [2, 1, 3] });
    affected[name] = Object.keys(after)
      .filter((output) => `${after[output].data}` !== `${before[output].data}`)
      .sort();
  }
  await program.dispose();
  expect(affected).toEqual({
    'syncsyntax.given.source': ['forth', 'loss'],
    'syncsyntax.given.target': ['back', 'loss'],
    'syncsyntax.expected.source': ['loss'],
    'syncsyntax.expected.target': ['loss'],
  });
  expect(LOSSES.map((name) => network.losses[name].count(example))).toEqual([6, 6, 6]);
});

test('outside training only the input is parsed, whatever the reference', () => {
  const network = networkWith({ sourceTrees: 'alignments' }, bothWays);
  const [{ source, target }, other] = records;
  const featuresOf = (sentence, input = 'source') =>
    makeExample(network, { [input]: tokenizer.encode(sentence.source.trim()) }, { sentence, input }).features;
  const alone = featuresOf({ source });
  expect(Object.keys(alone)).toEqual(['syncsyntax.given.source']);
  expect(alone['syncsyntax.given.source']).toHaveLength(tokenizer.encode(source).length);
  for (const sentence of [
    { source, target },
    { source: ` ${source}\t`, target: other.target },
  ])
    expect(featuresOf(sentence)).toEqual(alone);
  expect(Object.keys(featuresOf({ source: target }, 'target'))).toEqual(['syncsyntax.given.target']);
});

test("training gives the encoder the parser's trees, as translation does, or else the alignments' own", async () => {
  async function featuresOf(options) {
    const network = networkWith(options);
    const study = network.plugins[0].study(repeatable(records), network.tokenizers, (_, __, make) => make());
    const features = [];
    for (const sentence of records) {
      const { value } = await study.next();
      const sequences = { source: tokenizer.encode(sentence.source) };
      const [trained, translated] = [[value], []].map(
        (studied) => makeExample(network, sequences, { sentence, input: 'source' }, [], studied).features,
      );
      features.push({ ...trained, parsed: translated['syncsyntax.given.source'] });
    }
    return (name) => features.map((each) => each[name]);
  }
  const [parser, alignments] = [await featuresOf({}), await featuresOf({ sourceTrees: 'alignments' })];
  expect(parser('syncsyntax.given.source')).toEqual(parser('parsed'));
  expect(alignments('syncsyntax.given.source')).toEqual(parser('syncsyntax.expected.source'));
  expect(alignments('syncsyntax.given.source')).not.toEqual(parser('parsed'));
});

test('a part that is switched off has no parameters or losses', () => {
  const partsOf = (options) => {
    const { parameters, losses } = networkWith(options);
    return [...Object.keys(parameters), ...Object.keys(losses)].flatMap(
      (name) => /distance\.?(\w+)/.exec(name)?.[1] ?? [],
    );
  };
  expect(partsOf({ embedding: 'sum', rankWeight: 0 })).toEqual([
    'embedding',
    'classifier',
    'classifier',
    'Class',
    'Squared',
  ]);
  expect(partsOf({ embedding: 'none', classWeight: 0, squaredWeight: 0, rankWeight: 0 })).toEqual([]);
});
