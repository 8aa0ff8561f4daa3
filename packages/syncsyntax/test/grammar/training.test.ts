import { readdirSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { ModelScorer, ModelTranslator } from '@honyaku/core-transformer';
import { expect, test } from 'vitest';
import { readGrammar } from '../../src/grammar/grammar-files.js';
import syncSyntax from '../../src/index.js';
import { newPath, pairs, repeatable, run } from './support.js';

const blank = { source: ' ', target: 'Nothing.' };
const data = { train: [blank, ...pairs(60, 1)], dev: pairs(1, 2).slice(0, 2) };
const training = { maxSteps: 30 };
const whole = await run(data, { training });
const filesOf = ({ model }) => model.network.techniques[0].files;

test('training lowers each distance loss, and saves the grammar', () => {
  const [first, last] = [whole.steps[0], whole.steps.at(-1)];
  for (const name of ['distanceClass', 'distanceSquared', 'distanceRank'])
    expect(last.losses[name], name).toBeLessThan(0.98 * first.losses[name]);
  expect(readdirSync(join(whole.out, 'techniques/syncsyntax'))).toEqual(['grammar.bin', 'grammar.json']);
  expect(readGrammar(filesOf(whole))).toMatchObject({
    source: { splitting: 'japanese' },
    target: { splitting: 'spaces' },
  });
});

test('a run resumes exactly, even if the cache is lost', async () => {
  const cache = newPath();
  const { out, bytes } = await run(data, { training, cache, abortAfter: 3 });
  expect(bytes.equals(whole.bytes)).toBe(false);
  rmSync(cache, { recursive: true });
  expect((await run(data, { training, cache, out })).bytes.equals(whole.bytes)).toBe(true);
});

test('fine-tuning keeps the grammar', async () => {
  const learned = await syncSyntax.learn({ method: 'distance' }, repeatable(pairs(30, 3)), filesOf(whole));
  expect(learned).toBe(filesOf(whole));
});

test('a sentence gets the same translation and score whatever is beside it', async () => {
  const requests = [...pairs(1, 4), { source: '7.', target: '7.' }, { source: '😀は'.repeat(30), target: 'Yes.' }];
  const translator = new ModelTranslator(whole.model, { beam: 2, maxLength: 6 }, { threads: 1 });
  const scorer = new ModelScorer(whole.model, { threads: 1 });
  const results = async (some) => {
    const [translations, scores] = [
      await translator.translate(some.map(({ source }) => source)),
      await scorer.score(some),
    ];
    return some.map((_, i) => [translations[i], scores[i]]);
  };
  const together = await results(requests);
  for (const [i, request] of requests.entries()) expect(await results([request])).toEqual([together[i]]);
  await Promise.all([translator.dispose(), scorer.dispose()]);
});
