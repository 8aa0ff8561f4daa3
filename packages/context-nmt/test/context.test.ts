// Which context each sentence gets.
import { batchInputs, createNetwork, defineTechnique, Forward, initialWeights } from '@honyaku/core-transformer';
import { makeExample, ModelScorer, presets, translationLoss, z } from '@honyaku/core-transformer';
import { Random } from '@honyaku/common';
import { checkGradients } from '@honyaku/engine';
import { learnBpe } from '@honyaku/subword';
import { readdirSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import contextNmt, { countContexts, withFirstPass } from '../src/index.js';
import { referenceChance } from '../src/schedule.js';
import { collect, dialogues, run, small, translate } from './support.js';

const pairs = dialogues(60, 1);
const tokenizer = learnBpe(
  pairs.flatMap(({ source, target }) => [source, target]),
  { size: 500 },
);
const pluginOf = (name, plugin) => defineTechnique({ name, options: z.strictObject({}), create: () => plugin });

/** An untrained model. */
function modelWith(options, others = []) {
  const network = createNetwork({
    shape: { ...presets.tiny, ...small, width: 8, activation: 'swish' },
    tokenizers: { source: tokenizer, target: tokenizer },
    languages: 'ja-en',
    techniques: [{ technique: contextNmt, options }, ...others.map((technique) => ({ technique }))],
  });
  const lengths = { usual: 20, longest: 30, sentences: 1 };
  return { network, weights: initialWeights(network.parameters, 1), lengths: { source: lengths, target: lengths } };
}

/** A plug-in that comes after ours, and notes the context of every example as text. */
function witness() {
  const seen = [];
  function annotate({ sequences, prefixes }, { sentence, training, tokenizers: { source } }) {
    const separator = source.reserved.get('<context>');
    const text = (ids) =>
      ids && source.decode(ids.flatMap((id) => (id === separator ? source.encode('|') : id))).replace(/ ?\| ?/g, '|');
    const { sourceContext, targetContext } = sequences;
    const read = { before: text(sourceContext), after: text(targetContext), prefix: text(prefixes.source) };
    seen.push({ source: sentence.source, training, ...read });
  }
  return { seen, technique: pluginOf('witness', { annotate }) };
}

async function seenInScoring(options, requests) {
  const { seen, technique } = witness();
  const scorer = new ModelScorer(modelWith(options, [technique]), { threads: 1 });
  const scores = await scorer.score(requests).finally(() => scorer.dispose());
  expect(scores.every(({ logProbability }) => Number.isFinite(logProbability))).toBe(true);
  return seen;
}

const numbered = (count, documentOf) =>
  Array.from({ length: count }, (_, i) => ({ source: `s${i}`, target: `t${i}`, document: documentOf(i) }));
const placeOf = ({ source }) => Number(source.slice(1));

describe('in training', () => {
  // Ids recur, a stretch has none, and some pairs are blank or too long to train on.
  const train = numbered(400, (i) => ['a', 'b', undefined][Math.floor(i / 6) % 3]).map((record, i) => ({
    ...record,
    target: i % 17 === 0 ? '' : i % 19 === 0 ? `${'long '.repeat(20)}t${i}` : record.target,
    fields: { firstPass: `m${i}` },
  }));
  async function seenIn(options, dev, training = {}) {
    const { seen, technique } = witness();
    const given = { others: [technique], training: { maxSteps: 12, maxLength: 12, ...training } };
    const { out } = await run({ train, dev }, options, given);
    expect(readdirSync(out)).not.toContain('techniques');
    return seen.filter(({ training }) => training);
  }

  test("context never crosses a document's edge, or a gap that the dev set left", async () => {
    const seen = await seenIn({ sourceSentences: 2, targetSentences: 3 }, undefined, { maxSteps: 24 });
    const trainedOn = new Set(seen.map(placeOf));
    const isSkipped = (i) => i % 17 === 0 || i % 19 === 0;
    expect([...train.keys()].filter((i) => !trainedOn.has(i) && !isSkipped(i)).length).toBeGreaterThan(10);
    for (const example of seen) {
      const earlier = [];
      const isNeighbour = (i) => train[i].document && (i + 1) % 6 > 0 && train[i].target;
      let i = placeOf(example) - 1;
      for (; i >= 0 && isNeighbour(i) && trainedOn.has(i); i--) earlier.unshift(train[i]);
      // Whether the dev set took a pair that is too long does not show here.
      if (i % 19 === 0) continue;
      const joined = (side, count) =>
        earlier
          .slice(-count)
          .map((record) => record[side])
          .join('|');
      expect([example.before, example.after]).toEqual([joined('source', 2), joined('target', 3)]);
    }
  });

  test('the mode sets how often the context is the reference', async () => {
    const shareIn = (seen) => {
      const contexts = seen.filter(({ after }) => after);
      for (const example of contexts) expect(example.after).toMatch(new RegExp(`[tm]${placeOf(example) - 1}$`));
      return contexts.filter(({ after }) => !after.startsWith('m')).length / contexts.length;
    };
    const dev = train.slice(1, 3);
    expect(shareIn(await seenIn({ mode: 'machine' }, dev))).toBe(0);
    expect(shareIn(await seenIn({ mode: 'mix', referenceShare: 0.8 }, dev))).toBeCloseTo(0.8, 1);
    const curriculum = await seenIn({ mode: 'curriculum' }, dev);
    expect(shareIn(curriculum.filter(({ training }) => training.progress < 0.2))).toBeGreaterThan(0.6);
    expect(shareIn(curriculum.filter(({ training }) => training.progress > 0.8))).toBeLessThan(0.2);
  });

  test('a run that is interrupted ends with the same weights', async () => {
    const [data, options] = [{ train, dev: train.slice(1, 3) }, { mode: 'curriculum' }];
    const training = { maxSteps: 16, dropout: 0.1 };
    const { out, stopped } = await run(data, options, { training, abortAfter: 5 });
    expect(stopped).toBe('interrupted');
    const [resumed, whole] = [await run(data, options, { training, out }), await run(data, options, { training })];
    expect(resumed.bytes.equals(whole.bytes)).toBe(true);
  });

  test('data with no documents, or without the first pass that its mode reads, is refused', async () => {
    for (const documentOf of [() => undefined, String]) {
      await expect(run({ train: numbered(50, documentOf) }, {})).rejects.toThrow(/no training sentence follows/);
    }
    await expect(run({ train: pairs }, { mode: 'mix' })).rejects.toThrow(/withFirstPass/);
  });
});

test('the curriculum is an inverse sigmoid, of epochs or of progress', () => {
  const byEpoch = [0, 1, 2, 5].map((epoch) => referenceChance({ mode: 'curriculum', k: 2 }, { epoch, progress: 0 }));
  expect(byEpoch.map((chance) => chance.toFixed(3))).toEqual(['0.667', '0.548', '0.424', '0.141']);
  expect(referenceChance({ mode: 'curriculum' }, { epoch: 0, progress: 1 / 3 })).toBeCloseTo(0.5);
});

test.each([
  [{ targetSentences: 0 }, /no context is left/],
  [{ targetSentences: 0, sourceSentences: 1, mode: 'mix' }, /mode: it chooses/],
  [{ k: 2 }, /k: it is for "mode: curriculum"/],
  [{ mode: 'curriculum', referenceShare: 0.5 }, /mode: mix/],
  [{ architecture: 'concatenation', layers: 2 }, /two-encoder/],
])('an option that would do nothing is refused: %j', (options, message) => {
  expect(() => modelWith(options)).toThrow(message);
});

test("a request's context replaces its document's, and is carried on", async () => {
  const requests = numbered(5, () => 'a');
  requests[1].context = [{ source: 'x', target: 'X' }];
  requests[3].context = [];
  const seen = await seenInScoring({ architecture: 'concatenation', sourceSentences: 1, targetSentences: 2 }, requests);
  expect(seen.map(({ prefix }) => prefix)).toEqual(['', 'x|X|', 's1|X|t1|', '', 's3|t3|']);
  await expect(seenInScoring({}, [{ ...requests[0], context: ['x'] }])).rejects.toThrow(/"target"/);
});

test.each(['two-encoder', 'concatenation'])('an endless context keeps its end: %s', async (architecture) => {
  const context = [{ source: '', target: `${'😀'.repeat(1e6)}the end` }];
  const requests = ['a', '😀'.repeat(255)].map((source) => ({ source, target: 'b', context }));
  const [{ after, prefix }] = await seenInScoring({ architecture, maxTokens: 1000 }, requests);
  expect(after ?? prefix).toMatch(/😀the end\|?$/);
});

test('a translation depends on its own document alone', async () => {
  const { seen, technique } = witness();
  const [model, search] = [modelWith({ sourceSentences: 1 }, [technique]), { beam: 2, maxLength: 4 }];
  const own = ['一。二。', '三。', '', '四。'].map((source) => ({ source, document: 'own' }));
  const alone = await translate(model, own, search);
  expect(seen.map(({ before }) => before)).toEqual(['', '一。', '二。', '']);
  expect(alone[0].endsWith(seen[2].after)).toBe(true);
  const others = pairs.map(({ source, document }) => ({ source, document }));
  const among = await translate(
    model,
    own.flatMap((request, i) => [request, others[i], others[i + 20]]),
    search,
  );
  expect(among.filter((_, i) => i % 3 === 0)).toEqual(alone);
});

test.each(['two-encoder', 'concatenation'])(
  'it combines with tags and a second direction: %s',
  async (architecture) => {
    const both = pluginOf('both', {
      reservedTokens: ['<tag>'],
      annotate: ({ prefixes }, { tokenizers }) =>
        (prefixes.source ??= []).unshift(tokenizers.source.reserved.get('<tag>')),
      architecture({ passes, directions }) {
        const [encode, decode] = ['encode', 'decode'].map((name) => passes.find((pass) => pass.name === name));
        passes.push({ ...encode, name: 'read', language: 'target', sequence: 'target' });
        passes.push({ ...decode, name: 'back', language: 'source', sequence: 'source', memories: { cross: 'read' } });
        directions.push({ name: 'en-ja', input: 'target', pass: 'back' });
      },
      losses: { back: translationLoss('back', 'source') },
    });
    const { seen, technique } = witness();
    const { model } = await run(
      { train: pairs, dev: pairs.slice(0, 3) },
      { architecture },
      { others: [both, technique] },
    );
    const [forward, back] = [{ source: '猫' }, { source: 'cat', direction: 'en-ja' }];
    await translate(
      model,
      [back, forward].map((request) => ({ ...request, document: 'a' })),
    );
    expect(seen.at(-1).after ?? seen.at(-1).prefix).toBe('');
    await expect(translate(model, [{ ...back, context: [pairs[0]] }])).rejects.toThrow(/no context in en-ja/);
  },
);

test("the context encoder's gradients are right, with and without a context", async () => {
  const { network, weights } = modelWith({});
  const examples = [[], [pairs[0]]].map((context) =>
    makeExample(network, { source: [300, 301], target: [302] }, { sentence: { source: '', context }, input: 'source' }),
  );
  const variables = ['context.0.self.value.weight', 'decoder.0.targetContext.value.weight'];
  const loss = (tensors) => new Forward(network, tensors, tensors).crossEntropy('decode');
  const errors = await checkGradients(loss, { ...weights, ...batchInputs(network, examples) }, { variables });
  expect(Object.keys(errors)).toEqual(variables);
});

describe('the first pass', () => {
  const random = new Random(1);
  const records = numbered(200, (i) => (i < 150 ? `${Math.floor(i / 5)}` : undefined)).map((record) => ({
    ...record,
    source: `s${random.below(80)}`,
  }));
  const upperCase = async (wanted) => (await collect(wanted)).map(({ source }) => source.toUpperCase());

  test('by folds, each context is translated once, by a model that never saw it', async () => {
    async function firstPass({ training, wanted }) {
      const known = new Set((await collect(training)).map(({ source }) => source));
      expect(known.size).toBeGreaterThan(30);
      expect((await collect(wanted)).filter(({ source }) => known.has(source))).toEqual([]);
      return upperCase(wanted);
    }
    const translated = await withFirstPass(records, firstPass, { folds: 3 });
    const expected = records.map(({ source }, i) => (i < 150 && i % 5 < 4 ? source.toUpperCase() : undefined));
    expect((await collect(translated)).map(({ fields }) => fields?.firstPass)).toEqual(expected);
    expect(await countContexts(translated)).toEqual({ contexts: 120, untranslated: 0, identical: 0 });
  });

  test("a record's own is kept, and those that equal the reference are counted", async () => {
    const own = records.map((record, i) => (i < 10 ? { ...record, fields: { firstPass: `T${i}` } } : record));
    const translated = await withFirstPass(own, ({ wanted }) => upperCase(wanted));
    expect(await countContexts(translated)).toEqual({ contexts: 120, untranslated: 0, identical: 8 });
  });

  test('too few or too many translations are refused', async () => {
    const giving = async (count) => collect(await withFirstPass(records, async () => Array(count).fill('x')));
    await expect(giving(119)).rejects.toThrow(/too few/);
    await expect(giving(121)).rejects.toThrow(/too many/);
  });
});
