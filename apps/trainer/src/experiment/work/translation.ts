import { readFileSync } from 'node:fs';
import { writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { loadModel, ModelTranslator, searchSchema, type SearchOptions } from '@honyaku/core-transformer';
import type { Translation, TranslationRequest } from '@honyaku/corpus';
import { oneLine } from '../../reranking/output.js';
import { version } from '../../version.js';
import { requestsFor } from '../file/oracle.js';
import type { ModelRow } from '../file/rows.js';
import { readAlongside, type TestSet } from '../file/test-set.js';
import { hashJson, isFile } from './content.js';
import type { Materials } from './materials.js';
import type { Step, Steps } from './step.js';
import type { Training } from './training.js';

export const TRANSLATIONS = 'translations.txt';
export const DETAILS = 'translations.jsonl';
export const EXPLANATIONS = 'explanations.jsonl';

/** The record of a step whose folder holds a system's translations of a test set. */
export interface Translated {
  hash: string;
  /** Loading the model included. An outside system has none. */
  seconds?: number;
}

const writeLines = (folder: string, name: string, lines: string[]) =>
  writeFile(join(folder, name), lines.map((line) => `${line}\n`).join(''), { flush: true });

function hashOfTranslations(folder: string): string {
  const path = join(folder, TRANSLATIONS);
  return hashJson(isFile(path) && readFileSync(path, 'utf8'));
}

/** Translations that were edited in their folder must not be scored as the system's own. */
export const isIntact = (folder: string, { hash }: Translated) => hash === hashOfTranslations(folder);

export async function saveTranslations(folder: string, translations: Translation[]): Promise<Translated> {
  const warned = translations.filter(({ warnings }) => warnings?.length).length;
  if (warned > 0) console.error(`Lines with warnings: ${warned}. They are in ${DETAILS}.`);
  await writeLines(
    folder,
    TRANSLATIONS,
    translations.map(({ text }) => oneLine(text)),
  );
  await writeLines(
    folder,
    DETAILS,
    translations.map((one) => JSON.stringify(one)),
  );
  return { hash: hashOfTranslations(folder) };
}

export async function translateWith(
  folder: string,
  { techniques, settled }: Materials,
  search: SearchOptions,
  requests: TranslationRequest[],
): Promise<Translation[]> {
  const translator = new ModelTranslator(await loadModel(folder, { techniques }), search, await settled());
  return translator.translate(requests).finally(() => translator.dispose());
}

export function translationStep(steps: Steps, row: ModelRow, seed: number, training: Training, test: TestSet) {
  const { materials, step: model } = training;
  const execution = { ...materials.execution, threads: undefined };
  const search = { ...searchSchema.parse(row.search), shortlist: materials.shortlistHash };
  const { plugins } = materials.hashes;
  const requests = requestsFor(row, test);
  return steps.add<Translated>({
    kind: 'translations',
    label: `translate "${test.name}" with "${row.name}", seed ${seed}`,
    inputs: { version, requests: hashJson(requests), search, execution, plugins },
    needs: [model],
    isIntact,
    async make(folder) {
      const began = performance.now();
      const translations = await translateWith(model.folder, materials, row.search, requests);
      return { seconds: (performance.now() - began) / 1000, ...(await saveTranslations(folder, translations)) };
    },
  });
}

/** Keeps a copy of an outside system's output, so that every row's translations are found alike. */
export async function outputStep(steps: Steps, path: string, test: TestSet): Promise<Step<Translated>> {
  const lines = await readAlongside(path, test.requests.length);
  async function make(folder: string): Promise<Translated> {
    await writeLines(folder, TRANSLATIONS, lines);
    return { hash: hashOfTranslations(folder) };
  }
  return steps.add({ kind: 'translations', label: `copy ${path}`, inputs: hashJson(lines), make, isIntact });
}
