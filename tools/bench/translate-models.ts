import { execFileSync } from 'node:child_process';
import { rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { readLines } from '@honyaku/common/lines';
import * as core from '@honyaku/core-transformer';
import { readParallel } from '@honyaku/corpus';
import { learnBpe, type Tokenizer } from '@honyaku/subword';
import { readLexicon } from '../../packages/core-transformer/src/search/shortlist-file.js';
import { commonCount, PER_SOURCE_TOKEN } from '../../packages/core-transformer/src/search/shortlist.js';
import { python, repository } from '../test-support.js';
import { corpora, tanakaFiles } from './corpora.js';

const TRAINING_STEPS = 1000;
/** So that no line is split. */
const anyLength = { usual: 200, longest: 200, sentences: 200 };
const lengths = { source: anyLength, target: anyLength };

export function randomModel(shape: core.Shape, tokenizer: Tokenizer): core.Model {
  const network = core.createNetwork({ shape, tokenizers: { source: tokenizer, target: tokenizer } });
  return { network, weights: core.initialWeights(network.parameters, 1), lengths };
}

/** The folder that `HONYAKU_TANAKA_MODEL` names, or else one that is trained once and kept in the cache. */
export async function trainedFolder(): Promise<string> {
  if (process.env.HONYAKU_TANAKA_MODEL) return process.env.HONYAKU_TANAKA_MODEL;
  return new core.StepCache(core.defaultCacheFolder()).step('bench-model', TRAINING_STEPS, async (folder) => {
    console.error(`Training a tiny model for ${TRAINING_STEPS} steps, once.`);
    const data = { train: await corpora.tanaka(), dev: await readParallel(tanakaFiles('dev')) };
    const out = join(folder, 'run');
    await core.train(data, { out, model: { preset: 'tiny' }, training: { maxSteps: TRAINING_STEPS } });
    await core.saveModel(folder, await core.loadModel(out));
    rmSync(out, { recursive: true });
  });
}

async function makeModel(preset: core.Preset) {
  if (preset === 'tiny') {
    const model = { ...(await core.loadModel(await trainedFolder())), lengths };
    return { model, records: await corpora.tanaka(), lines: await readLines(tanakaFiles('test').source) };
  }
  const records = await corpora.kyoto();
  const tokenizer = learnBpe(
    records.flatMap(({ source, target }) => [source, target]),
    { size: 32_000 },
  );
  const lines = records.slice(-5000).map(({ source }) => source);
  return { model: randomModel(core.presets[preset], tokenizer), records: records.slice(0, 30_000), lines };
}

/** The peer's vocabulary map, from the same lexicon: our common tokens, and as many for each source token as we allow. */
async function vocabularyMap(folder: string, { network }: core.Model): Promise<string> {
  const { frequent, suggestions } = await readLexicon(folder, network, 'source');
  const common = new Set(frequent.slice(0, commonCount(network.tokenizers.target.size)));
  const rules = [...suggestions].map(([id, each]) => {
    const tokens = each.map(([token]) => token).filter((token) => !common.has(token));
    return `${id}\t${tokens.slice(0, PER_SOURCE_TOKEN).join(' ')}\n`;
  });
  return `\t${[...common].join(' ')}\n${rules.join('')}`;
}

/** Writes a model, its shortlist, and in `peer` the same for CTranslate2. `lines` are sentences that it may translate. */
export async function prepareModel(preset: core.Preset, folder: string) {
  const { model, records, lines } = await makeModel(preset);
  const peer = join(folder, 'peer');
  await core.saveModel(folder, model);
  await core.learnShortlist(model, records, folder);
  execFileSync(python, [join(repository, 'tools/peers/ctranslate2_convert.py'), folder, peer]);
  writeFileSync(join(peer, 'vmap.txt'), await vocabularyMap(folder, model));
  return { model, folder, lines };
}

export type Prepared = Awaited<ReturnType<typeof prepareModel>>;
