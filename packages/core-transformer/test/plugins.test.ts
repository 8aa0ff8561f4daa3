// Each test is the skeleton of a kind of technique, and shows that core's extension points can carry it.
import { Random } from '@honyaku/common';
import { add, checkGradients, gather, maskedSum, matMul, mul, runOnce, softmax, square, sum } from '@honyaku/engine';
import { expect, test } from 'vitest';
import { HIDDEN } from '../src/data/layout.js';
import { batchInputs, defineTechnique, Forward, loadModel, ModelScorer, ModelTranslator } from '../src/index.js';
import { replaceHead, selectHead, translationLoss, z } from '../src/index.js';
import { dev, examplesOf, pluginOf, randomModel, records, run, small, tokenizer } from './support.js';

const learning = {
  model: { ...small, width: 32 },
  training: { maxSteps: 150, dropout: 0, learningRate: 0.02, validateEvery: 150 },
};
const translateWith = async ({ out }, techniques, requests) =>
  (await new ModelTranslator(await loadModel(out, { techniques })).translate(requests)).map(({ text }) => text);

const tags = defineTechnique({
  name: 'tags',
  options: z.strictObject({ field: z.string().default('style') }),
  async learn({ field }, records) {
    const values = new Set();
    for await (const { fields } of records) values.add(fields[field]);
    return { 'values.json': Buffer.from(JSON.stringify([...values])) };
  },
  create: ({ options: { field }, files }) => ({
    accepts: ['tags'],
    reservedTokens: JSON.parse(files['values.json']).map((value) => `<${value}>`),
    annotate(example, { sentence, tokenizers }) {
      example.prefixes.source = [tokenizers.source.reserved.get(`<${(sentence.tags ?? sentence.fields)[field]}>`)];
    },
  }),
});

test('a tag, added by fine-tuning, steers the translation', async () => {
  const styled = (pairs) =>
    pairs.flatMap(({ source }) => ['yes', 'no'].map((answer) => ({ source, target: answer, fields: { answer } })));
  const parent = await run({ model: learning.model });
  const options = { from: parent.out, data: { train: styled(records), dev: styled(dev) }, training: learning.training };
  const configured = { ...tags, options: z.strictObject({ field: z.string().default('answer') }) };
  const tuned = await run({ ...options, techniques: [configured] });
  const requests = ['yes', 'no'].map((answer) => ({ source: `<no>${dev[0].source}`, tags: { answer } }));
  expect(await translateWith(tuned, [configured], requests)).toEqual(['yes', 'no']);
});

test('a second memory carries context through a document, and not across its edge', async () => {
  const context = pluginOf('context', {
    architecture({ stacks, passes }) {
      stacks.decoder.memories.push('context');
      passes.unshift({ ...passes[0], name: 'recall', sequence: 'previous' });
      passes.at(-1).memories.context = 'recall';
    },
    annotate(example, { sentence, tokenizers, carried }) {
      example.sequences.previous = tokenizers.target.encode(carried ?? sentence.fields?.previous ?? '');
    },
    joinMemories: ({ cross, context }) => add(cross, mul(context, 2)),
    carry: (_, __, { text }) => text,
  });
  const counting = ['', 'one', 'two', 'three'];
  const train = Array.from({ length: 300 }, (_, i) => ({
    source: 'next',
    target: counting[1 + (i % 3)],
    fields: { previous: counting[i % 3] },
  }));
  const trained = await run({ ...learning, data: { train, dev: train.slice(0, 3) }, techniques: [context] });
  const requests = ['a', 'a', 'b', 'a', 'b'].map((document) => ({ source: 'next', document }));
  expect(await translateWith(trained, [context], requests)).toEqual(['one', 'two', 'one', 'three', 'two']);
});

test("one stack for each language serves both directions, and decodes from a decoder's states", async () => {
  const dual = pluginOf('dual', {
    architecture({ stacks, passes, directions }) {
      const [encode, decode] = passes;
      stacks.encoder.memories = ['cross'];
      const back = { ...encode, role: 'decoder' };
      passes.push({ ...decode, name: 'read', role: 'encoder', memories: {} });
      passes.push(
        { ...back, name: 'back', memories: { cross: 'read' } },
        { ...back, name: 'again', memories: { cross: 'decode' } },
      );
      directions.push({ name: 'b-a', input: 'target', pass: 'back' });
    },
    losses: {
      back: translationLoss('back', 'source'),
      again: { ...translationLoss('again', 'source'), from: 0.5, weight: (p) => p },
    },
  });
  const words = { ichi: 'one', ni: 'two', san: 'three' };
  const train = Array(100)
    .fill(Object.entries(words).map(([source, target]) => ({ source, target })))
    .flat();
  const trained = await run({ ...learning, data: { train, dev: train.slice(0, 3) }, techniques: [dual] });
  expect(await translateWith(trained, [dual], ['ni', { source: 'three', direction: 'b-a' }])).toEqual(['two', 'san']);
  expect(Object.keys(trained.dev.directions)).toEqual(['source-target', 'b-a']);
  expect(trained.ofType('step').filter(({ losses }) => 'again' in losses)).toHaveLength(75);
});

const syntax = pluginOf('syntax', {
  reservedTokens: ['<tag>'],
  parameters: {
    'syntax.form': { shape: [8, 8], initial: 'xavier' },
    'syntax.depths': { shape: [4, 16], initial: 'embedding' },
  },
  features: { head: { sequence: 'source', type: 'position' }, depth: { sequence: 'source', type: 'int' } },
  annotate(example, { tokenizers }) {
    const ids = [...example.sequences.source];
    example.prefixes.source = [tokenizers.source.reserved.get('<tag>')];
    example.features.head = ids.map((_, index) => (index > 0 ? index - 1 : null));
    example.features.depth = ids.map((id) => id % 4);
  },
  embed: (rows, { forward, pass, feature }) =>
    pass.name === 'encode' ? add(rows, gather(forward.parameter('syntax.depths'), feature('depth').values)) : rows,
  attentionScores(scores, { forward, block, queries, keys }) {
    if (block !== 'self') return scores;
    const formed = matMul(selectHead(queries, 1), forward.parameter('syntax.form'));
    return replaceHead(scores, 1, matMul(formed, selectHead(keys, 1), { transposeB: true }));
  },
});

test("a token's features survive batching, and a position moves past the prefix", () => {
  const { network } = randomModel({}, [syntax]);
  const inputs = batchInputs(
    network,
    examplesOf(network, [
      { source: 'qx', target: 'a' },
      { source: 'xqz', target: 'a' },
    ]),
  );
  const lengths = ['qx', 'xqz'].map((text) => tokenizer.encode(text).length);
  const heads = lengths.flatMap((length) => [0, ...Array(length).keys(), 0]);
  expect([...inputs['encode/feature/head'].data]).toEqual(heads);
  expect([...inputs['encode/present/head'].data]).toEqual(heads.map(Math.sign));
});

test('added embeddings and a replaced head have right gradients, and hold in search', async () => {
  const model = randomModel({ activation: 'swish' }, [syntax]);
  const { network, weights } = model;
  const loss = (tensors) => {
    const forward = new Forward(network, tensors, tensors);
    return add(
      forward.crossEntropy('decode'),
      sum(square(selectHead(forward.pass('encode').attention[0].self.weights, 1))),
    );
  };
  const inputs = { ...weights, ...batchInputs(network, examplesOf(network, records.slice(0, 3))) };
  const errors = await checkGradients(loss, inputs, { variables: ['syntax.form', 'syntax.depths'] });
  expect(Object.keys(errors)).toHaveLength(2);

  const trained = await loadModel((await run({ techniques: [syntax], training: learning.training })).out, {
    techniques: [syntax],
  });
  const [{ text, score }] = await new ModelTranslator(trained, { lengthPenalty: 0 }).translate([dev[0].source]);
  const [{ logProbability }] = await new ModelScorer(trained).score([{ source: dev[0].source, target: text }]);
  expect(logProbability).toBeCloseTo(score, 3);
});

test('an attention row with every key hidden gives no NaN', async () => {
  const scores = { data: new Float32Array(4).map(() => new Random(1).normal() + HIDDEN), shape: [1, 4] };
  const { total } = await runOnce(({ scores }) => ({ total: maskedSum(softmax(scores), softmax(scores)) }), { scores });
  expect(total.data[0]).toBeCloseTo(0.25);
  const blind = pluginOf('blind', { attentionScores: (scores) => add(scores, HIDDEN) });
  expect((await run({ techniques: [blind] })).notices).toEqual([]);
});

test('a hook can read tensors when run eagerly, and is told so when compiled', async () => {
  const seen = [];
  const techniques = [pluginOf('peek', { embed: (rows) => (seen.push(rows.dataSync()[0]), rows) })];
  const options = {
    techniques,
    data: { train: records, dev: dev.slice(0, 1) },
    training: { maxSteps: 1, batchTokens: 32 },
  };
  await expect(run(options)).rejects.toThrow(/--eager/);
  await run({ ...options, eager: true });
  expect(seen.length > 0 && seen.every(Number.isFinite)).toBe(true);
});
