import { bleu, chrf, loadTokenizer, ribes, suitableTokenizer, ter } from '@honyaku/bleu';
import type { BleuOptions, Metric, Tokenizer } from '@honyaku/bleu';
import { HonyakuError } from '@honyaku/common';
import { readLines } from '@honyaku/common/lines';
import { parseOptions, withDistinctDocuments } from '@honyaku/core-transformer';
import { corpusSchema, readCorpus, rebaseCorpus, type TranslationRequest } from '@honyaku/corpus';
import { rebase } from '../../config/rebase.js';
import { omit } from '../../config/trees.js';
import { testFields, type ExperimentFile } from './schema.js';

export interface TestSet {
  name: string;
  languages?: string;
  /** All that a system is shown. They hold no reference. */
  requests: TranslationRequest[];
  /** One array for each reference translation. */
  references: string[][];
  metrics: Metric[];
  /** How its BLEU splits and cases words. */
  tokens: BleuOptions;
  /** For tuning. */
  dev?: TestSet;
}

/** A file with a line for each sentence of a test set. Blank lines after the last make no difference. */
export async function readAlongside(path: string, sentences: number, other = 'the test set'): Promise<string[]> {
  const lines = await readLines(path);
  if (lines.length >= sentences && lines.slice(sentences).every((line) => !line.trim()))
    return lines.slice(0, sentences);
  const cause = `${path} has ${lines.length} lines, and ${other} has ${sentences}`;
  throw new HonyakuError('input', `${cause}; give one line for each sentence, blank ones included.`);
}

/** TER splits at spaces alone, so a script that has none needs its words found first. */
function terOverWords(tokenize: Tokenizer): Metric {
  const metric = ter();
  const spaced = (line: string) => tokenize(line).join(' ');
  return {
    ...metric,
    settings: [...metric.settings, ['words', 'w', tokenize.signature!]],
    parse: (line) => metric.parse(spaced(line)),
    against: (references) => metric.against(references.map(spaced)),
    warning: undefined,
  };
}

/** A test set as the file describes it, with its paths and defaults settled. */
export function describeTest(name: string, file: ExperimentFile, folder: string) {
  const test = file.tests[name];
  const { languages = file.languages, tokenize = file.scoring.tokenize, lowercase = file.scoring.lowercase } = test;
  const corpus = rebaseCorpus(
    parseOptions(corpusSchema, omit(test, Object.keys(testFields)), (key) => key || 'its keys'),
    folder,
  );
  const referenceFiles = test.references.map((path) => rebase(path, folder));
  const dev = test.dev && rebaseCorpus(test.dev, folder);
  return { name, languages, corpus, dev, referenceFiles, tokenize, lowercase, metrics: file.scoring.metrics };
}

export type TestDescription = ReturnType<typeof describeTest>;

export async function readTestSet(test: TestDescription): Promise<TestSet> {
  const { name, languages, lowercase } = test;
  const records = withDistinctDocuments(await readCorpus(test.corpus, languages));
  if (records.length < 2) throw new HonyakuError('input', 'it has fewer than two sentences; give a larger one.');
  const references = [records.map(({ target }) => target)];
  for (const path of test.referenceFiles) references.push(await readAlongside(path, records.length));

  const tokenizer = test.tokenize ?? suitableTokenizer(references[0], languages?.split('-')[1]);
  const options = { tokenize: await loadTokenizer(tokenizer), lowercase };
  const all = {
    bleu: bleu(options),
    chrf: chrf({ lowercase }),
    ter: ['ja-mecab', 'zh', 'char'].includes(tokenizer) ? terOverWords(options.tokenize) : ter(),
    ribes: ribes(options),
  };
  const metrics = test.metrics.map((metric): Metric => all[metric]);
  for (const warning of metrics.flatMap((metric) => metric.warning?.(references[0]) ?? [])) {
    console.error(`honyaku: test set "${name}": ${warning}`);
  }
  const requests = records.map((record) => ({ ...record, target: undefined, direction: languages }));
  const dev =
    test.dev &&
    (await readTestSet({ ...test, name: `${name}, dev`, corpus: test.dev, dev: undefined, referenceFiles: [] }));
  const tuned = new Set(dev?.requests.map(({ source }) => source));
  if (2 * requests.filter(({ source }) => tuned.has(source)).length > requests.length) {
    throw new HonyakuError('input', 'dev: it holds most of the test sentences; tune on others.');
  }
  return { name, languages, requests, references, metrics, tokens: options, dev };
}
