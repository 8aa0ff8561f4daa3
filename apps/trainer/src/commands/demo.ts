import { mkdtempDisposable } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { corpusBleu, corpusChrf } from '@honyaku/bleu';
import { loadModel, ModelTranslator } from '@honyaku/core-transformer';
import { generateDialogues, holdOut, type ParallelRecord } from '@honyaku/corpus';
import { runTraining } from '../run-training.js';

const EXAMPLES_SHOWN = 5;
const options = {
  languages: 'ja-en',
  model: { width: 96, feedForward: 256, encoderLayers: 2, decoderLayers: 2 },
  training: { maxSteps: 600, batchTokens: 1024, validateEvery: 200, average: 1 },
};

async function translateAndScore(folder: string, test: ParallelRecord[]): Promise<void> {
  const translator = new ModelTranslator(await loadModel(folder));
  const outputs = (await translator.translate(test.map(({ source }) => source))).map(({ text }) => text);
  for (const [index, { source, target }] of test.slice(0, EXAMPLES_SHOWN).entries()) {
    console.log(`\nsource       ${source}\ntranslation  ${outputs[index]}\nreference    ${target}`);
  }
  const references = [test.map(({ target }) => target)];
  const [bleu, chrf] = [corpusBleu, corpusChrf].map((metric) => metric(outputs, references).score.toFixed(1));
  console.log(`\nBLEU ${bleu}, chrF ${chrf} on ${test.length} unseen synthetic sentences. Real text scores far lower.`);
}

export async function demoCommand(out?: string): Promise<void> {
  console.error('The corpus is synthetic: a seeded generator writes small Japanese-English dialogues.');
  // Without their documents, the sentences can be parted so that no test sentence is trained on.
  const pairs = generateDialogues({ dialogues: 4000, seed: 1 }).map(({ source, target }) => ({ source, target }));
  const { train, dev: test } = holdOut(pairs, { size: 300, seed: 1 });
  await using scratch = await mkdtempDisposable(join(tmpdir(), 'honyaku-demo-'));
  const folder = out ?? join(scratch.path, 'model');
  const { stopped } = await runTraining({ train }, { ...options, out: folder, cache: scratch.path });
  if (stopped !== 'interrupted') await translateAndScore(folder, test);
}
