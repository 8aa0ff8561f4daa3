// npx tsx apps/trainer/test/format-1/make.ts
// Adds to fixtures/format-1 the runs that it lacks. Those already there stand for users' models, and are never remade.
import { existsSync, globSync, mkdirSync, mkdtempDisposableSync, cpSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { gzipSync } from 'node:zlib';
import { Random } from '@honyaku/common';
import { train } from '@honyaku/core-transformer';
import { generateDialogues } from '@honyaku/corpus';
import { mapValues } from '@honyaku/engine';
import { CORPUS, execution, fixtures, load, observe, readData, resume, techniquesOf } from './support.js';

const STOP_AT = 300;
const PAIRS_KEPT = 6;
const KEPT_FILES = ['*.json', 'model.safetensors', 'techniques/*', 'training/{run.json,*.safetensors}'];

const base = {
  languages: 'ja-en',
  model: { width: 12, heads: 2, feedForward: 24, encoderLayers: 1, decoderLayers: 1 },
  vocabulary: { size: 400 },
  // With no decay the steps after the stop move the weights far, so a resumed run that goes astray shows.
  training: { maxSteps: STOP_AT + 4, batchTokens: 400, learningRate: 0.02, decay: 'none', validateEvery: 1000 },
};

const runs = {
  // It has been validated, so its checkpoint also names a snapshot.
  plain: { training: { validateEvery: STOP_AT, dropout: 0.1 } },
  words: {
    vocabulary: { unit: 'words' },
    preparation: { source: ['nfkc', 'mecab'] },
    training: { optimizer: 'adamw' },
  },
  tagger: { techniques: { tagger: { facets: ['domain', 'politeness'] } } },
  'context-nmt': { techniques: { 'context-nmt': {} } },
  'syncsyntax-heads': { techniques: { syncsyntax: { method: 'synchronous' } } },
  'syncsyntax-grammar': { techniques: { syncsyntax: { method: 'distance' } } },
  'dual-recon': { techniques: { 'dual-recon': {} } },
};

/** A dev pair, with whatever the run's technique reads. */
function pairFor(name, { source, target, fields }, index, dev) {
  const before = dev.at(index - 1);
  if (name === 'tagger') return { source, target, tags: { domain: fields.domain, politeness: fields.politeness } };
  if (name === 'context-nmt') return { source, target, context: [{ source: before.source, target: before.target }] };
  if (name === 'dual-recon' && index % 2) return { source: target, target: source, direction: 'en-ja' };
  return { source, target };
}

/** Moves every weight by about a hundred times float32's rounding. */
function shaken(model, seed) {
  const random = new Random(seed);
  const shake = (weight) => weight * (1 + 2e-5 * (random.uniform() - 0.5));
  return { ...model, weights: mapValues(model.weights, ({ shape, data }) => ({ shape, data: data.map(shake) })) };
}

/** Leaves out the near ties, which another CPU might break the other way. */
async function steadyPairs(model, pairs) {
  const { texts } = await observe(model, pairs);
  const others = [];
  for (const seed of [1, 2, 3]) others.push((await observe(shaken(model, seed), pairs)).texts);
  return pairs.filter((_, index) => others.every((other) => other[index] === texts[index]));
}

async function trainAndStop(folder, options) {
  using scratch = mkdtempDisposableSync(join(tmpdir(), 'honyaku-format-'));
  const out = join(scratch.path, 'run');
  const stop = new AbortController();
  const visits = { steps: [STOP_AT], visit: () => stop.abort() };
  const context = { ...execution, techniques: await techniquesOf(options), signal: stop.signal, visits };
  await train(readData(), { ...options, out, cache: scratch.path }, context);
  for (const file of globSync(KEPT_FILES, { cwd: out }))
    cpSync(join(out, file), join(folder, file), { recursive: true });
}

async function make(name, changes) {
  const options = { ...base, ...changes, training: { ...base.training, ...changes.training } };
  const folder = join(fixtures, name);
  await trainAndStop(folder, options);
  const saved = await load(folder, options);
  const { model: resumed, steps } = await resume(folder, options);
  const candidates = readData().dev.map((...record) => pairFor(name, ...record));
  const pairs = (await steadyPairs(resumed, await steadyPairs(saved, candidates))).slice(0, PAIRS_KEPT);
  const expected = {
    options,
    pairs,
    saved: await observe(saved, pairs),
    steps,
    resumed: await observe(resumed, pairs),
  };
  writeFileSync(`${folder}.json`, `${JSON.stringify(expected, null, 2)}\n`);
}

if (!existsSync(CORPUS)) {
  const [train, dev] = [generateDialogues({ dialogues: 80, seed: 1 }), generateDialogues({ dialogues: 2, seed: 2 })];
  mkdirSync(fixtures, { recursive: true });
  writeFileSync(CORPUS, gzipSync(JSON.stringify({ train, dev })));
}
for (const [name, changes] of Object.entries(runs)) {
  if (!existsSync(join(fixtures, `${name}.json`))) await make(name, changes);
}
