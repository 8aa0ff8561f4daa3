import { execFileSync } from 'node:child_process';
import { existsSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { gunzipSync } from 'node:zlib';
import { corpusBleu, corpusChrf } from '@honyaku/bleu';
import { loadModel, ModelTranslator, type TrainingEvent } from '@honyaku/core-transformer';
import { holdOut, readParallel, type ParallelRecord } from '@honyaku/corpus';
import { dataFile, honyakuBin } from '../test-support.js';
import { corpora, writeParallel } from './corpora.js';
import { isChosen, type Benchmark, type Comparison } from './table.js';

const filesAt = (prefix: string) => ({ source: `${prefix}.ja`, target: `${prefix}.en` });

function train(out: string, config: object): void {
  writeFileSync(`${out}.yaml`, JSON.stringify({ out, cache: `${out}-cache`, languages: 'ja-en', ...config }));
  execFileSync(process.execPath, [honyakuBin, 'train', `${out}.yaml`], { stdio: 'pipe' });
}

/** Makes whatever the folder lacks: tatoeba as `{train,dev,test}.{ja,en}`, and the `model` trained on that. */
async function makeGeneralModel(folder: string): Promise<void> {
  if (!existsSync(join(folder, 'train.ja'))) {
    mkdirSync(folder, { recursive: true });
    const { train: rest, dev: test } = holdOut(await corpora.tatoeba(), { size: 1000, seed: 1 });
    for (const [part, records] of Object.entries({ test, ...holdOut(rest, { size: 500, seed: 1 }) }))
      writeParallel(join(folder, part), records);
  }
  if (existsSync(join(folder, 'model'))) return;
  const data = { train: filesAt(join(folder, 'train')), dev: filesAt(join(folder, 'dev')) };
  train(join(folder, 'model'), { data, model: { preset: 'tiny' }, training: { maxSteps: 2000, seed: 1 } });
}

/** Each dialogue's pairs. */
function readBsd(part: string): ParallelRecord[][] {
  const json = gunzipSync(readFileSync(dataFile(`bsd/${part}.json.gz`))).toString();
  const dialogues = JSON.parse(json) as { conversation: { ja_sentence: string; en_sentence: string }[] }[];
  return dialogues.map(({ conversation }) =>
    conversation.map((turn) => ({ source: turn.ja_sentence, target: turn.en_sentence })),
  );
}

async function measure(model: string, testSets: Record<string, ParallelRecord[]>): Promise<Record<string, number>> {
  const translator = new ModelTranslator(await loadModel(model));
  const scores: Record<string, number> = {};
  for (const [name, records] of Object.entries(testSets)) {
    const texts = (await translator.translate(records.map(({ source }) => source))).map(({ text }) => text);
    const references = [records.map(({ target }) => target)];
    scores[`${name} BLEU`] = corpusBleu(texts, references).score;
    scores[`${name} chrF`] = corpusChrf(texts, references).score;
  }
  await translator.dispose();
  return scores;
}

async function* quality(filter: string[], folder: string): AsyncGenerator<Comparison> {
  const general = process.env.HONYAKU_GENERAL_MODEL ?? join(folder, 'general');
  const dialogues = readBsd('dev');
  const own = dialogues.filter((_, index) => index % 7 > 0).flat();
  const dev = writeParallel(join(folder, 'dev'), dialogues.filter((_, index) => index % 7 === 0).flat());
  const inDomain = writeParallel(join(folder, 'own'), own);
  const variants = {
    'quality, plain': { data: { train: inDomain, dev } },
    'quality, frozen': { data: { train: inDomain, dev }, training: { freeze: ['embeddings', 'encoder'] } },
    'quality, mixed': { data: { train: [inDomain, { ...filesAt(join(general, 'train')), sample: own.length }], dev } },
  };
  const chosen = Object.entries(variants).filter(([name]) => isChosen(name, filter));
  if (chosen.length === 0) return;

  await makeGeneralModel(general);
  const from = join(general, 'model');
  const testSets = { bsd: readBsd('test').flat(), tatoeba: await readParallel(filesAt(join(general, 'test'))) };
  const before = await measure(from, testSets);
  const peer = "the general model's bsd BLEU";
  yield { case: 'quality, not adapted', peer, ratio: 1, ...before };
  for (const [name, config] of chosen) {
    const out = join(folder, name);
    train(out, { from, ...config });
    const last = readFileSync(join(out, 'metrics.jsonl'), 'utf8').trim().split('\n').at(-1)!;
    const { steps } = JSON.parse(last) as Extract<TrainingEvent, { type: 'finish' }>;
    const after = await measure(out, testSets);
    yield { case: name, peer, ratio: after['bsd BLEU'] / before['bsd BLEU'], ...after, steps };
  }
}

/** Each case has a process of its own, so that the peak memory is its own too. */
function* baseSteps(filter: string[]): Generator<Comparison> {
  const job = fileURLToPath(new URL('adapt-step.ts', import.meta.url));
  const parts = [[], ['embeddings', 'encoder'], ['embeddings', 'encoder', 'decoder.0-3']];
  const nameOf = (freeze: string[]) => `base step, ${freeze.length > 0 ? `frozen ${freeze.join(' ')}` : 'whole'}`;
  if (!parts.some((freeze) => isChosen(nameOf(freeze), filter))) return;
  let whole: number | undefined;
  for (const freeze of parts.filter((freeze) => freeze.length === 0 || isChosen(nameOf(freeze), filter))) {
    const output = execFileSync(process.execPath, [...process.execArgv, job, ...freeze], { encoding: 'utf8' });
    const figures = JSON.parse(output) as { seconds: number };
    yield {
      case: nameOf(freeze),
      peer: 'the whole model',
      ratio: (whole ??= figures.seconds) / figures.seconds,
      ...figures,
    };
  }
}

/**
 * Adapts a tatoeba model to bsd's dev set with the default settings, and times a step at OPUS-MT's size.
 * `HONYAKU_GENERAL_MODEL` names a folder that keeps the tatoeba model and its data from one run to the next.
 */
export const benchmark: Benchmark = async function* (filter, folder) {
  yield* quality(filter, folder);
  yield* baseSteps(filter);
};
