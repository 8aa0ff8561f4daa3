import { mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { loadModel, train } from '@honyaku/core-transformer';
import { generateDialogues } from '@honyaku/corpus';
import { afterAll } from 'vitest';
import syncSyntax from '../../src/index.js';

const root = mkdtempSync(join(tmpdir(), 'honyaku-grammar-'));
afterAll(() => rmSync(root, { recursive: true }));
let folders = 0;
export const newPath = () => join(root, `${folders++}`);

export const pairs = (dialogues, seed) =>
  generateDialogues({ dialogues, seed }).map(({ source, target, document }) => ({ source, target, document }));

export const repeatable = (records) => ({
  async *[Symbol.asyncIterator]() {
    yield* records;
  },
});

export const small = { width: 16, heads: 2, feedForward: 32, encoderLayers: 1, decoderLayers: 1 };

/** Trains a very small model with distances. `abortAfter` interrupts it after that step. */
export async function run(data, { training = {}, abortAfter = -1, ...given } = {}) {
  const options = {
    out: newPath(),
    cache: join(root, 'cache'),
    model: small,
    vocabulary: { size: 700 },
    ...given,
    techniques: { syncsyntax: { method: 'distance' } },
    training: { maxSteps: 4, batchTokens: 256, dropout: 0.1, validateEvery: 10_000, ...training },
  };
  const interruption = new AbortController();
  const steps = [];
  function onEvent(event) {
    if (event.type === 'step' && steps.push(event) === abortAfter) interruption.abort();
  }
  const techniques = [syncSyntax];
  await train(data, options, { techniques, threads: 1, onEvent, signal: interruption.signal });
  const { out } = options;
  return {
    out,
    steps,
    model: await loadModel(out, { techniques }),
    bytes: readFileSync(join(out, 'model.safetensors')),
  };
}
