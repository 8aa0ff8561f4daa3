import { join } from 'node:path';
import contextNmt, { type ContextOptions } from '@honyaku/context-nmt';
import * as core from '@honyaku/core-transformer';
import { readCorpus, type ParallelRecord } from '@honyaku/corpus';
import { dataFile } from '../test-support.js';
import { isChosen, type Benchmark } from './table.js';
import { between, clock, ratios } from './techniques-runners.js';

const ARCHITECTURES = ['two-encoder', 'concatenation'] as const;
const STEPS = 14;
const WARM_UP = 4;
const ROUNDS = 3;
const [DOCUMENTS, SENTENCES] = [64, 6];
/** Models that are hardly trained would each stop at another length, so all write about as much as the references. */
const SEARCH = { minLength: 24, maxLength: 24 };

/** The first sentences of the first documents that have enough. */
function manyDocuments(records: ParallelRecord[]) {
  const starts = [...records.keys()].filter(
    (i) => records[i].document !== records[i - 1]?.document && records[i].document === records[i + SENTENCES]?.document,
  );
  const chosen = starts.slice(0, DOCUMENTS).flatMap((start) => records.slice(start, start + SENTENCES));
  return chosen.map(({ source, document }) => ({ source, document }));
}

/** Whole steps of `train`, with the batching. Every model gets the same pairs in the same batches. */
async function trained(records: ParallelRecord[], folder: string, architecture?: ContextOptions['architecture']) {
  const out = join(folder, `context-${architecture ?? 'none'}`);
  const techniques = architecture ? [contextNmt] : [];
  const moments: number[][] = [];
  await core.train(
    { train: records, dev: records.slice(0, 2) },
    {
      out,
      cache: join(folder, 'cache'),
      model: { preset: 'tiny' },
      vocabulary: { size: 8000 },
      training: { maxSteps: STEPS, validateEvery: STEPS },
      techniques: architecture && { 'context-nmt': { architecture } },
    },
    { techniques, onEvent: ({ type }) => void (type === 'step' && moments.push(clock())) },
  );
  const steps = moments.slice(WARM_UP).map((moment, i) => between(moments[WARM_UP + i - 1], moment));
  const model = await core.loadModel(out, { techniques });
  return { steps, translator: new core.ModelTranslator(model, SEARCH) };
}

/** Sentences a second with the previous target sentence as context, as a share of the plain model's. */
export const contextCases: Benchmark = async function* (filter, folder) {
  const nameOf = (architecture: string, work: string) => `context, ${architecture}, ${work}`;
  const chosen = ARCHITECTURES.filter((architecture) =>
    ['training', 'translating'].some((work) => isChosen(nameOf(architecture, work), filter)),
  );
  if (chosen.length === 0) return;
  const all = await readCorpus({ file: dataFile('kyoto/train.tsv.gz') }, 'ja-en');
  const [records, requests] = [all.slice(0, 15_000), manyDocuments(all.slice(15_000))];
  async function time(translator: core.ModelTranslator) {
    const start = clock();
    await translator.translate(requests);
    return between(start, clock());
  }

  const plain = await trained(records, folder);
  for (const architecture of chosen) {
    const ours = await trained(records, folder, architecture);
    const [training, translating] = [nameOf(architecture, 'training'), nameOf(architecture, 'translating')];
    if (isChosen(training, filter)) yield { case: training, ...ratios(plain.steps, ours.steps) };
    if (isChosen(translating, filter)) {
      const [theirs, own]: number[][][] = [[], []];
      for (let round = 0; round < ROUNDS; round++) {
        theirs.push(await time(plain.translator));
        own.push(await time(ours.translator));
      }
      yield { case: translating, ...ratios(theirs, own) };
    }
    await ours.translator.dispose();
  }
  await plain.translator.dispose();
};
