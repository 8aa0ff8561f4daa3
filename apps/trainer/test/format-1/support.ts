import { cpSync, mkdtempDisposableSync, readFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { gunzipSync } from 'node:zlib';
import { loadModel, ModelScorer, ModelTranslator, train } from '@honyaku/core-transformer';
import { withBuiltIns } from '../../src/plugins.js';

export const fixtures = join(import.meta.dirname, '../fixtures/format-1');
/** A run is tied to its data, so that is kept too: the generator is free to change. */
export const CORPUS = join(fixtures, 'corpus.json.gz');
export const readData = () => JSON.parse(gunzipSync(readFileSync(CORPUS)).toString());

export const execution = { threads: 1 };
export const techniquesOf = (options) => withBuiltIns([], Object.keys(options.techniques ?? {}));
export const load = async (folder, options) => loadModel(folder, { techniques: await techniquesOf(options) });

/** What a model makes of each pair: its own translation, and the log-probability of the pair's target. */
export async function observe(model, pairs) {
  const [translator, scorer] = [new ModelTranslator(model, {}, execution), new ModelScorer(model, execution)];
  const translations = await translator.translate(pairs.map((pair) => ({ ...pair, target: undefined })));
  const scores = await scorer.score(pairs);
  await Promise.all([translator.dispose(), scorer.dispose()]);
  return { texts: translations.map(({ text }) => text), scores: scores.map(({ logProbability }) => logProbability) };
}

/** Trains a copy of a stopped run to its end. The model is that of the last step, whichever one validation prefers. */
export async function resume(folder, options) {
  using scratch = mkdtempDisposableSync(join(tmpdir(), 'honyaku-format-'));
  const out = join(scratch.path, 'run');
  cpSync(folder, out, { recursive: true });
  const steps = [];
  let model;
  const { stopped } = await train(
    readData(),
    { ...options, out, cache: scratch.path },
    {
      ...execution,
      techniques: await techniquesOf(options),
      onEvent: (event) => event.type === 'step' && steps.push({ step: event.step, losses: event.losses }),
      visits: { steps: [options.training.maxSteps], visit: (moment) => void (model = moment.model) },
    },
  );
  return { stopped, steps, model };
}
