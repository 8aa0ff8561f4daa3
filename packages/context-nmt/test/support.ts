import { mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { loadModel, ModelTranslator, train } from '@honyaku/core-transformer';
import { generateDialogues } from '@honyaku/corpus';
import { afterAll } from 'vitest';
import contextNmt from '../src/index.js';

const root = mkdtempSync(join(tmpdir(), 'honyaku-context-'));
afterAll(() => rmSync(root, { recursive: true }));
let folders = 0;

/** Without their trees, which would only slow the tests. */
export const dialogues = (count, seed) =>
  generateDialogues({ dialogues: count, seed }).map(({ fields: { subject, subjectDropped, politeness }, ...pair }) => ({
    ...pair,
    fields: { subject, subjectDropped, politeness },
  }));

export const small = { width: 32, heads: 2, feedForward: 64, encoderLayers: 1, decoderLayers: 1 };

/** Trains a very small model, with context if it is given options for it. `others` are further plug-ins. */
export async function run(data, context, { training = {}, others = [], abortAfter = -1, ...given } = {}) {
  const techniques = [...(context ? [contextNmt] : []), ...others];
  const options = {
    out: join(root, `${folders++}`),
    cache: join(root, 'cache'),
    ...(given.from ? {} : { model: small, vocabulary: { size: 700 } }),
    ...given,
    techniques: context ? { 'context-nmt': context } : {},
    training: { maxSteps: 4, batchTokens: 256, dropout: 0, validateEvery: 10_000, ...training },
  };
  const interruption = new AbortController();
  const onEvent = ({ type, step }) => type === 'step' && step === abortAfter && interruption.abort();
  const result = await train(data, options, { techniques, threads: 1, onEvent, signal: interruption.signal });
  const { out } = options;
  const model = await loadModel(out, { techniques });
  return { ...result, out, model, bytes: readFileSync(join(out, 'model.safetensors')) };
}

export async function translate(model, requests, search = { beam: 1 }) {
  const translator = new ModelTranslator(model, search, { threads: 1 });
  return (await translator.translate(requests).finally(() => translator.dispose())).map(({ text }) => text);
}

export async function collect(items) {
  const all = [];
  for await (const item of items) all.push(item);
  return all;
}
