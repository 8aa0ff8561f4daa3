import { existsSync } from 'node:fs';
import { basename, join, resolve } from 'node:path';
import { systemStatistics } from '@honyaku/bleu';
import { HonyakuError } from '@honyaku/common';
import { anyCarries, directionFor, ModelTranslator } from '@honyaku/core-transformer';
import { z } from 'zod';
import { tagsSchema } from '../commands/translate-requests.js';
import { METRICS } from '../experiment/file/schema.js';
import { readTestSet } from '../experiment/file/test-set.js';
import { byMetric, signaturesOf } from '../experiment/results/collect.js';
import type { Results, RowResults } from '../experiment/results/results.js';
import { sampleOf, summarize } from '../experiment/results/significance.js';
import { loadModelWith } from '../plugins.js';
import { oneLine } from '../reranking/output.js';
import type { Runner, Subject } from './subject.js';

const path = z.string().min(1);

export const testFilesSchema = z.strictObject({
  source: path,
  target: path,
  documents: path.optional(),
  tags: tagsSchema.optional(),
  direction: z.string().optional(),
});

type TestFiles = z.output<typeof testFilesSchema>;

/** Translates and scores a test set, as an experiment would. */
async function tryModel(name: string, folder: string, runner: Runner, { direction, tags, ...corpus }: TestFiles) {
  const model = await loadModelWith(folder, runner.plugins);
  const { name: chosen, input } = directionFor(model.network, { direction, tags });
  if (corpus.documents !== undefined && !anyCarries(model.network.plugins, input))
    throw new HonyakuError('option', 'This model reads no context; leave --documents out.');
  const languages = model.network.languages && chosen;
  const about = { name: basename(corpus.source), languages };
  const scoring = { metrics: [...METRICS], tokenize: undefined, lowercase: undefined };
  const test = await readTestSet({ ...about, ...scoring, corpus, dev: undefined, referenceFiles: [] });
  const requests = test.requests.map((request) => ({ ...request, direction: chosen, tags }));

  console.error(`Translating ${requests.length.toLocaleString('en')} sentences.`);
  const translator = new ModelTranslator(model, {}, runner.execution);
  const translations = await translator.translate(requests).finally(() => translator.dispose());
  const outputs = [translations.map(({ text }) => oneLine(text))];
  const scores = byMetric(test, (metric) =>
    summarize(sampleOf(metric, systemStatistics(metric, outputs, test.references), false)),
  );
  const run = { translations: { file: '' }, scores: byMetric(test, (metric) => scores[metric.name].mean) };
  const row: RowResults = { name, scores, runs: [run] };
  return {
    results: { ...about, sentences: requests.length, file: corpus.source, signatures: signaturesOf(test), rows: [row] },
    trial: { ...test, requests, systems: [{ row, outputs, model: folder }] },
  };
}

export async function runSubject(folder: string, runner: Runner, files?: TestFiles): Promise<Subject> {
  const title = basename(resolve(folder));
  const tried = files && (await tryModel(title, folder, runner, files));
  const results: Results = {
    formatVersion: 1,
    title,
    settingsHash: '',
    machines: [],
    tests: tried ? [tried.results] : [],
  };
  return {
    results,
    // An imported model has no curves.
    trainings: existsSync(join(folder, 'metrics.jsonl')) ? [{ row: title, folder }] : [],
    trials: tried ? [tried.trial] : [],
    notes: tried ? [] : ['For scores, sentences and attention, give honyaku report a --source and a --target file.'],
  };
}
