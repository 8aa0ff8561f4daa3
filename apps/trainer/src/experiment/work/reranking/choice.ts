import { writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { bleu } from '@honyaku/bleu';
import { METHODS, oracle, rerank, tune } from '@honyaku/reranker';
import type { CandidateList, Choice, Features, Weighting } from '@honyaku/reranker';
import { jsonLines } from '../../../reranking/output.js';
import type { RerankSettings } from '../../file/rerank.js';
import type { TestSet } from '../../file/test-set.js';
import type { Step } from '../step.js';
import { EXPLANATIONS, saveTranslations, type Translated } from '../translation.js';
import type { Pool } from './pools.js';
import { readStage, type Staged } from './stage.js';

/** A test set with its pools, the plain one first, and the steps that scored them. */
export interface Gathered {
  test: TestSet;
  pools: Pool[];
  scores: Step<Staged>[];
}

export type Choosing = Pick<RerankSettings, 'by' | 'tune' | 'margin'> & { paraphrases: number };

export const weightsOf = (by: RerankSettings['by']) =>
  by === 'oracle' ? {} : typeof by === 'string' ? METHODS[by] : by;

async function listsOf({ test, pools, scores }: Gathered, count: number): Promise<CandidateList[]> {
  const [plain, ...reworded] = await Promise.all(pools.map((pool) => pool.read()));
  const scored = await Promise.all(scores.map((step) => readStage<CandidateList>(step.folder)));
  return test.requests.map(({ source }, i) => {
    const taken = reworded.flatMap((pool) => pool[i].slice(0, count));
    const byParaphrase = new Map(taken.map((candidate) => [candidate.paraphrase, candidate]));
    const known = new Map<string, Features>();
    for (const { text, features } of scored.flatMap((lists) => lists[i].candidates))
      known.set(text, { ...known.get(text), ...features });
    const candidates = [...plain[i], ...byParaphrase.values()].map((candidate) => ({
      ...candidate,
      features: { ...candidate.features, ...known.get(candidate.text.trim()) },
    }));
    const { unscored, warnings } = scored.find((lists) => lists[i].unscored)?.[i] ?? {};
    return { source, candidates, unscored, warnings };
  });
}

/** Writes a row's translations, their explanations, and any weights that it tunes on `dev`. */
export async function writeChoices(
  folder: string,
  settings: Choosing,
  own: Gathered,
  dev?: Gathered,
): Promise<Translated> {
  const { languages, references, tokens } = own.test;
  const lists = await listsOf(own, settings.paraphrases);
  let by: Weighting = { weights: weightsOf(settings.by), margin: settings.margin };
  if (dev) {
    const options = { by, languages, marginOnly: settings.tune === 'margin', metric: bleu(tokens) };
    by = await tune(await listsOf(dev, settings.paraphrases), dev.test.references, options);
    await writeFile(join(folder, 'weights.json'), `${JSON.stringify(by, null, 2)}\n`);
  }
  const choices: Choice[] =
    settings.by === 'oracle' ? oracle(lists, references, tokens) : await rerank(lists, { by, languages });
  await writeFile(join(folder, EXPLANATIONS), jsonLines(choices), { flush: true });
  return saveTranslations(
    folder,
    choices.map(({ text, warnings }) => ({ text, warnings })),
  );
}
