import { appendFileSync, existsSync, mkdirSync, readdirSync, readFileSync, utimesSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { Random } from '@honyaku/common';
import * as fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { BatchStream } from '../src/data/batch-stream.js';
import { shuffledBatches } from '../src/data/batcher.js';
import { encodeCorpus } from '../src/data/encode-corpus.js';
import { EncodedCorpus } from '../src/data/encoded-corpus.js';
import { survey } from '../src/data/survey.js';
import { openTrainingSet } from '../src/data/training-set.js';
import { StepCache } from '../src/index.js';
import { chooseSize } from '../src/training/defaults.js';
import { dev, newPath, pluginOf, randomModel, records, run, tokenizer } from './support.js';

const total = (values) => values.reduce((sum, value) => sum + value, 0);

test('batches hold every example once, within the token limit', async () => {
  const pairs = fc.array(fc.tuple(fc.integer({ min: 1, max: 80 }), fc.integer({ min: 1, max: 80 })), {
    minLength: 1,
    size: 'large',
  });
  const property = fc.property(pairs, fc.integer({ min: 20, max: 500 }), (lengths, tokens) => {
    const rows = [0, 1].map((side) => lengths.map((pair) => pair[side]));
    const batches = shuffledBatches(rows, tokens, new Random(1));
    expect(batches.flat().sort((a, b) => a - b)).toEqual([...lengths.keys()]);
    for (const batch of batches.filter(({ length }) => length > 1)) {
      for (const side of rows) expect(total(batch.map((index) => side[index]))).toBeLessThanOrEqual(tokens);
    }
  });
  await fc.assert(property, { seed: 1, numRuns: 50 });
});

test("attention's grids have little padding", () => {
  const random = new Random(1);
  const lengths = Array.from({ length: 20_000 }, () => 3 + random.below(60));
  const batches = shuffledBatches([lengths], 2048, random);
  const cells = total(batches.map((batch) => batch.length * Math.max(...batch.map((index) => lengths[index]))));
  expect(cells / total(lengths)).toBeLessThan(1.05);
});

test('an epoch of many windows gives each pair once, with its record, and resumes from any position', async () => {
  const seen = [];
  const annotate = (example, { sentence, training }) => seen.push({ sentence, example, ...training });
  const { network } = randomModel({}, [pluginOf('watch', { annotate })]);
  const folder = newPath();
  mkdirSync(folder);
  await encodeCorpus(
    [{ source: '', target: '' }, ...records],
    { ...network, maxLength: 256, keepRecords: true },
    folder,
  );
  const corpus = new EncodedCorpus(folder, 8);
  expect(corpus.windows).toBeGreaterThan(3);
  const streamAt = (position) => new BatchStream(network, corpus, { batchTokens: 256, seed: 1 }, position);
  const position = { epoch: 0, window: 0, batch: 0 };
  const stream = streamAt(position);
  const steps = [];
  while (position.epoch === 0) steps.push({ from: { ...position }, batch: stream.next(0) });

  expect(seen.map(({ index }) => index - 1).sort((a, b) => a - b)).toEqual([...records.keys()]);
  for (const { sentence, example, index } of seen) {
    expect(sentence).toEqual(records[index - 1]);
    expect(tokenizer.decode(example.sequences.target)).toBe(sentence.target);
  }
  for (const { from, batch } of steps) expect(streamAt(from).next(0)).toEqual(batch);
  expect(stream.next(0)).not.toEqual(steps[0].batch);
  corpus.close();
});

test('the sample of a large corpus is bounded, and drawn from all of it', async () => {
  const large = Array.from({ length: 60_000 }, (_, line) => ({ source: `${line}`, target: 'x'.repeat(500) }));
  const { sample, records: count } = await survey(large);
  expect(count).toBe(large.length);
  expect(sample.length).toBeLessThan(24_000);
  expect(sample.filter(({ source }) => source >= 30_000).length / sample.length).toBeCloseTo(0.5, 1);
});

test('no held-out sentence is trained on, even where it is repeated', async () => {
  const set = await openTrainingSet({
    train: [...records, ...records.map((record) => ({ ...record, source: `${record.source} ` }))],
  });
  const held = new Set(set.dev.map(({ source }) => source.trim()));
  const trained = [];
  for await (const { source } of set.train) trained.push(source.trim());
  expect(trained.filter((source) => held.has(source))).toEqual([]);
  expect(held.size).toBeGreaterThan(20);
  expect(trained.length).toBeGreaterThan(1.8 * records.length);
});

test('records that can be read only once are refused', async () => {
  await expect(run({ cache: newPath(), data: { train: records.values(), dev } })).rejects.toThrow(/and then 0;/);
});

test('the preset and the vocabulary follow the corpus and the time allowed', () => {
  const choose = (targetBytes, training = {}) =>
    chooseSize({ model: {}, vocabulary: {}, training }, { targetBytes, characters: 1.5 * targetBytes }, 2);
  const chosen = [
    choose(1e5),
    choose(1e7, { maxSteps: 1e6 }),
    choose(1e9, { maxSteps: 1e6 }),
    choose(1e9, { maxSteps: 1000 }),
    choose(1e9, { maxMinutes: 0.1 }),
  ];
  expect(chosen.map(({ shape }) => shape.width)).toEqual([128, 256, 512, 128, 128]);
  expect(chosen[0].vocabularySize).toBeLessThan(chosen[2].vocabularySize);
});

describe('the step cache', () => {
  const counting = () => {
    const cache = new StepCache(newPath());
    const made = [];
    const step = (input) =>
      cache.step('copy', input, async (folder) => void made.push(writeFileSync(join(folder, 'out'), input)));
    return { cache, made, step };
  };

  test('runs a step once for the same inputs, and again if its result is damaged', async () => {
    const { made, step } = counting();
    const folder = await step('a');
    expect([await step('a'), made.length]).toEqual([folder, 1]);
    expect(await step('b')).not.toBe(folder);
    appendFileSync(join(folder, 'out'), '!');
    expect(readFileSync(join(await step('a'), 'out'), 'utf8')).toBe('a');
  });

  test('serves several callers at once, and keeps nothing of a step that failed', async () => {
    const { cache, step } = counting();
    expect(new Set(await Promise.all(Array(8).fill('a').map(step))).size).toBe(1);
    await expect(cache.step('copy', 'b', () => Promise.reject(new Error('failed')))).rejects.toThrow('failed');
    expect(readdirSync(cache.folder)).toHaveLength(1);
  });

  test('drops its own entries after two weeks unused, and nothing else', async () => {
    const { cache, step } = counting();
    const paths = [await step('old'), await step('used again'), join(cache.folder, 'mine')];
    mkdirSync(paths[2]);
    for (const path of paths) utimesSync(path, 0, 0);
    await step('used again');
    await step('new');
    expect(paths.map(existsSync)).toEqual([false, true, true]);
  });

  test('gives a second run its vocabulary and encoded corpus by content, and the same model', async () => {
    const cache = newPath();
    const first = await run({ cache });
    const entries = readdirSync(cache);
    expect((await run({ cache, data: structuredClone({ train: records, dev }) })).bytes.equals(first.bytes)).toBe(true);
    expect(readdirSync(cache)).toEqual(entries);
    await run({ cache, data: { train: records.with(5, { ...records[5], target: 'Changed.' }), dev } });
    expect(readdirSync(cache)).toHaveLength(2 * entries.length);
  });
});
