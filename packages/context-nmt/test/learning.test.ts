// What context is for, on synthetic dialogues that no model here was trained on.
import { ModelScorer } from '@honyaku/core-transformer';
import { beforeAll, describe, expect, test } from 'vitest';
import { countContexts, withFirstPass } from '../src/index.js';
import { collect, dialogues, run, translate } from './support.js';

const training = { maxSteps: 300, batchTokens: 384, learningRate: 0.02 };
const [train, dev, held] = [dialogues(500, 1), dialogues(3, 2), dialogues(80, 3)];
const requestsOf = (records) => records.map(({ source, document }) => ({ source, document }));
const shareOf = (results) => results.filter(Boolean).length / results.length;

describe('a subject that only the previous sentence reveals', () => {
  const subjectOf = (text) => /\b(i|you|he|she|we|they)\b/i.exec(text)?.[0].toLowerCase();
  async function accuracy({ model }, requests = requestsOf(held)) {
    const texts = await translate(model, requests);
    const isRight = ({ fields }, i) =>
      fields.subjectDropped ? subjectOf(texts[i]) === fields.subject.toLowerCase() : [];
    return shareOf(held.flatMap(isRight));
  }
  let plain;
  beforeAll(async () => (plain = await run({ train, dev }, undefined, { training })));

  test('is a guess among six for the plain model', async () => {
    expect(await accuracy(plain)).toBeLessThan(0.3);
  });

  test('is right with two encoders, and only with the context', async () => {
    const trained = await run({ train, dev }, {}, { training });
    expect(await accuracy(trained)).toBeGreaterThan(0.9);
    const alone = held.map(({ source }) => ({ source }));
    expect(await accuracy(trained, alone)).toBeLessThan(0.3);
    const told = alone.map((request, i) => ({
      ...request,
      context: held[i].fields.subjectDropped ? [held[i - 1]] : [],
    }));
    expect(await accuracy(trained, told)).toBeGreaterThan(0.9);

    const scorer = new ModelScorer(trained.model, { threads: 1 });
    async function loss(requests) {
      const scores = await scorer.score(requests);
      const sum = (key) => scores.reduce((total, score) => total + score[key], 0);
      return -sum('logProbability') / sum('tokens');
    }
    expect(trained.dev.loss).toBeCloseTo(await loss(dev), 5);
    expect(await loss(held)).toBeLessThan(await loss(held.map(({ source, target }) => ({ source, target }))));
    await scorer.dispose();
  });

  test('is right with the previous source sentence, concatenated', async () => {
    const context = { architecture: 'concatenation', sourceSentences: 1, targetSentences: 0 };
    expect(await accuracy(await run({ train, dev }, context, { training }))).toBeGreaterThan(0.9);
  });

  test('is right after fine-tuning the plain model with the curriculum', async () => {
    const firstPass = async ({ wanted }) => translate(plain.model, requestsOf(await collect(wanted)));
    const data = { train: await withFirstPass(train, firstPass), dev };
    const { contexts, identical } = await countContexts(data.train);
    expect(identical).toBeLessThan(0.8 * contexts);
    const options = { from: plain.out, training: { ...training, maxSteps: 150, optimizer: 'muon' } };
    expect(await accuracy(await run(data, { mode: 'curriculum' }, options))).toBeGreaterThan(0.9);
  });
});

test('from English to Japanese, politeness follows the previous sentence', async () => {
  const reversed = (records) => records.map((record) => ({ ...record, source: record.target, target: record.source }));
  const isPolite = (text) => /(ます|ました|ません|でした|ましょう)か?[。？]$/.test(text);
  expect(held.map(({ source }) => isPolite(source))).toEqual(held.map(({ fields }) => fields.politeness === 'polite'));
  const { model } = await run({ train: reversed(train), dev: reversed(dev) }, {}, { training });

  // No English shows it, so each dialogue's first sentence is given in Japanese, and the model carries on from there.
  const records = reversed(held);
  const follows = (i) => records[i].document === records[i - 1]?.document;
  const later = [...records.keys()].filter(follows);
  const requests = later.map((i) => ({
    ...requestsOf([records[i]])[0],
    context: follows(i - 1) ? undefined : [records[i - 1]],
  }));
  const texts = await translate(model, requests);
  expect(shareOf(later.map((i, place) => isPolite(texts[place]) === isPolite(records[i].target)))).toBeGreaterThan(0.9);
});
