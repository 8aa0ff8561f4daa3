import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { loadModel, makeExample, ModelTranslator, train } from '@honyaku/core-transformer';
import { generateDialogues, holdOut } from '@honyaku/corpus';
import { afterAll, beforeAll, expect, test } from 'vitest';
import tagger from '../src/index.js';

const folder = mkdtempSync(join(tmpdir(), 'honyaku-tagger-'));
afterAll(() => rmSync(folder, { recursive: true }));

// From English, which shows no politeness, into Japanese, which always does.
const pairs = generateDialogues({ dialogues: 600, seed: 1 }).map(({ source, target, fields: { politeness } }) => ({
  source: target,
  target: source,
  fields: { politeness },
}));
const { train: seen, dev: heldOut } = holdOut(pairs, { size: 100, seed: 1 });
const isPolite = (japanese) => /(ます|ました|ません|でした|です)か?[。？]$/.test(japanese);
const isPlain = (japanese) => /[うくぐすつぬぶむるただいの]か?[。？]$/.test(japanese) && !isPolite(japanese);
const shows = { polite: isPolite, plain: isPlain };

const execution = { threads: 1 };
const training = { batchTokens: 512, learningRate: 0.02, dropout: 0, average: 1, validateEvery: 1000 };
const run = (name, options, techniques) =>
  train(
    { train: seen, dev: heldOut.slice(0, 4) },
    { out: join(folder, name), cache: folder, ...options },
    { ...execution, techniques },
  );

let model;
beforeAll(async () => {
  const shape = { width: 32, heads: 2, feedForward: 64, encoderLayers: 1, decoderLayers: 1 };
  await run('untagged', { model: shape, vocabulary: { size: 600 }, training: { ...training, maxSteps: 40 } }, []);
  const techniques = { tagger: { facets: ['politeness'], defaults: { politeness: 'polite' } } };
  await run('tagged', { from: join(folder, 'untagged'), training: { ...training, maxSteps: 160 }, techniques }, [
    tagger,
  ]);
  model = await loadModel(join(folder, 'tagged'), { techniques: [tagger] });
});

test('the judge of politeness agrees with the generator', () => {
  for (const { target, fields } of pairs) expect(shows[fields.politeness](target), target).toBe(true);
});

test('a politeness tag, added by fine-tuning, is obeyed in over 95% of held-out sentences', async () => {
  const translator = new ModelTranslator(model, { beam: 1 }, execution);
  const translate = (tags) => translator.translate(heldOut.map(({ source }) => ({ source, tags })));
  for (const politeness of ['plain', 'polite']) {
    const translations = await translate({ politeness });
    const obeyed = translations.filter(({ text }) => shows[politeness](text));
    expect(obeyed.length / heldOut.length, politeness).toBeGreaterThan(0.95);
  }
  expect(await translate()).toEqual(await translate({ politeness: 'polite' }));
  await expect(translate({ politeness: 'rude' })).rejects.toThrow(/use one of: (plain, polite|polite, plain)/);
  await translator.dispose();
});

test('a tag is one id, and text that spells it stays text', () => {
  const { network } = model;
  const tokenizer = network.tokenizers.source;
  const source = '<politeness=plain> </s>';
  const ids = tokenizer.encode(source);
  const example = makeExample(network, { source: ids }, { sentence: { source }, input: 'source' });
  expect(example.prefixes.source).toEqual([tokenizer.reserved.get('<politeness=polite>')]);
  expect(ids.filter((id) => [...tokenizer.reserved.values()].includes(id))).toEqual([]);
  expect(tokenizer.decode(ids)).toBe(source);
});
