import { existsSync, realpathSync } from 'node:fs';
import { join } from 'node:path';
import { loadTokenizer, suitableTokenizer, TOKENIZER_NAMES } from '@honyaku/bleu';
import { HonyakuError } from '@honyaku/common';
import { readLines } from '@honyaku/common/lines';
import { parseVersionedJson } from '@honyaku/core-transformer';
import { z } from 'zod';
import { readAlongside } from '../experiment/file/test-set.js';
import { resultsSchema, type RowResults, type TestResults } from '../experiment/results/results.js';
import { readJsonLines } from './json-lines.js';
import { MOST } from './limits.js';
import { unlessUnreadable, type Subject, type System, type Training, type Trial } from './subject.js';

export const RESULTS = 'results.json';

const names = (most: number) => z.array(z.string()).max(most, `a page shows at most ${most}; write several`).optional();
export const selectionSchema = z.strictObject({ rows: names(MOST.rows), tests: names(MOST.tests) });

const testLineSchema = z.looseObject({ source: z.string(), references: z.array(z.string()).min(1) });

/** The names that were asked for, or else the first few. */
function choose(flag: 'row' | 'test', all: string[], asked: string[] | undefined, notes: string[]): Set<string> {
  const [known, most, kind] = [[...new Set(all)], MOST[`${flag}s`], flag === 'row' ? 'row' : 'test set'];
  const unknown = asked?.find((name) => !known.includes(name));
  if (unknown !== undefined) {
    const some = known.slice(0, 20).map((name) => `"${name}"`);
    throw new HonyakuError(
      'option',
      `--${flag}: there is no ${kind} "${unknown}"; use a name such as ${some.join(', ')}.`,
    );
  }
  const chosen = new Set(asked ?? known.slice(0, most));
  if (chosen.size < known.length)
    notes.push(
      `Beyond the tables, this page covers ${chosen.size} of the ${known.length} ${kind}s. --${flag} chooses them.`,
    );
  return chosen;
}

/** Splits and cases words as the table's scores did, which their signatures tell. */
async function tokensOf({ signatures, languages }: TestResults, references: string[]) {
  const fields = Object.values(signatures).flatMap((signature) => signature.split('|'));
  const named = TOKENIZER_NAMES.find((name) => fields.some((field) => field.startsWith(`tok:${name}`)));
  const tokenize = await loadTokenizer(named ?? suitableTokenizer(references, languages?.split('-')[1]));
  // TER ignores case whatever the experiment says.
  const { TER, ...cased } = signatures;
  return { tokenize, lowercase: (Object.values(cased)[0] ?? TER).split('|').includes('case:lc') };
}

async function readSystem(folder: string, row: RowResults, sentences: number): Promise<System> {
  const outputs: string[][] = [];
  for (const { translations } of row.runs)
    outputs.push(await readAlongside(join(folder, translations.file), sentences));
  const [{ model, translations }] = row.runs;
  const explanations = translations.explanations && join(folder, translations.explanations);
  return { row, outputs, model: model && realFolder(join(folder, model.folder)), explanations };
}

async function readTrial(folder: string, test: TestResults, notes: string[]): Promise<Trial> {
  const { name, languages, sentences } = test;
  const path = join(folder, test.file);
  const lines = await Array.fromAsync(readJsonLines(path, testLineSchema));
  if (lines.length !== sentences)
    throw new HonyakuError(
      'input',
      `${path} has ${lines.length} sentences, not ${sentences}; run the experiment again.`,
    );
  const references = lines[0].references.map((_, stream) => lines.map((line) => line.references[stream]));
  const systems: System[] = [];
  for (const row of test.rows) {
    const system = await unlessUnreadable(`"${row.name}" on "${name}"`, notes, () =>
      readSystem(folder, row, sentences),
    );
    if (system) systems.push(system);
  }
  const requests = lines.map((line) => ({ ...line, references: undefined }));
  return { name, languages, requests, references, tokens: await tokensOf(test, references[0]), systems };
}

/** Rows that share a model have links to one folder. */
const realFolder = (path: string) => (existsSync(path) ? realpathSync(path) : path);

function trainingsOf(folder: string, rows: RowResults[], notes: string[]): Training[] {
  if (rows.some(({ runs }) => runs.length > MOST.seeds && runs[0].model))
    notes.push(`The curves show the first ${MOST.seeds} seeds of each row.`);
  const trainings = rows.flatMap(({ name, runs }) =>
    runs.slice(0, MOST.seeds).flatMap(({ model }) => {
      if (!model) return [];
      return {
        row: name,
        seed: runs.length > 1 ? model.seed : undefined,
        folder: realFolder(join(folder, model.folder)),
      };
    }),
  );
  return [...Map.groupBy(trainings, (training) => training.folder).values()].map(([first]) => first);
}

export async function experimentSubject(
  folder: string,
  asked: z.output<typeof selectionSchema> = {},
): Promise<Subject> {
  const path = join(folder, RESULTS);
  const results = parseVersionedJson(
    resultsSchema,
    (await readLines(path)).join('\n'),
    path,
    'run the experiment again',
  );
  const notes: string[] = [];
  const testNames = choose(
    'test',
    results.tests.map(({ name }) => name),
    asked.tests,
    notes,
  );
  const chosen = results.tests.filter(({ name }) => testNames.has(name));
  const rowNames = choose(
    'row',
    chosen.flatMap(({ rows }) => rows.map(({ name }) => name)),
    asked.rows,
    notes,
  );
  // A row comes with the one that it is tested against.
  const tests = chosen.flatMap((test) => {
    const shown = test.rows.flatMap(({ name, against }) => (rowNames.has(name) ? [name, against] : []));
    return shown.length > 0 ? { ...test, rows: test.rows.filter(({ name }) => shown.includes(name)) } : [];
  });
  const trials: Trial[] = [];
  for (const test of tests) trials.push(await readTrial(folder, test, notes));
  return {
    results,
    trials,
    notes,
    trainings: trainingsOf(
      folder,
      tests.flatMap(({ rows }) => rows),
      notes,
    ),
  };
}
