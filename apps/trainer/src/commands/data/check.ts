import { dirname } from 'node:path';
import { HonyakuError } from '@honyaku/common';
import { checkCorpus, type CheckReport, type Corpus, type Finding } from '@honyaku/corpus';
import { z } from 'zod';
import { checkFlags } from '../../cli/data.js';
import type { FlagValues } from '../../cli/flags.js';
import { readLike } from '../../config/corpus-flags.js';
import { dataSchema, rebaseData } from '../../config/data-config.js';
import { readYamlFile } from '../../config/yaml-file.js';
import { checked, commonFields, corpusIn, filesSchema, readOptions } from './options.js';
import { runJob } from './run-job.js';
import { aligned, count, meanings, NO_SCRIPT_CHECK, pairs, percent } from './wording.js';

const schema = z.strictObject({ ...commonFields, dev: filesSchema.optional(), test: filesSchema.optional() });

const where = ({ count, first }: Finding) =>
  count ? `at ${first.join(', ')}${count > first.length ? ', …' : ''}` : '';

function describe(name: string, report: CheckReport): string {
  const { lengths, problems, limits, overlap, documents } = report;
  const spreads = Object.entries(lengths).map(([key, spread]) => [
    key === 'ratio' ? 'target / source' : `${key} characters`,
    ...Object.values(spread).map((value) => (key === 'ratio' ? value.toFixed(2) : count(value))),
  ]);
  const faults = meanings(limits).flatMap(([reason, meaning]) => {
    const found = problems[reason];
    return found ? [[reason, count(found.count), percent(found.count, report.pairs), meaning, where(found)]] : [];
  });
  const shared = Object.entries(overlap).flatMap(([set, { pairs: size, ...findings }]) => [
    `Of the ${pairs(size)} of ${set}, the corpus has`,
    ...aligned(
      Object.entries(findings).map(([side, found]) => [
        side === 'both' ? 'both together' : `the ${side}`,
        ...[count(found.count), percent(found.count, size), where(found)],
      ]),
      2,
    ),
  ]);
  return [
    `${name}: ${pairs(report.pairs)}${documents ? `, ${count(documents)} ${documents > 1 ? 'documents' : 'document'}` : ''}`,
    ...aligned([['', 'least', '5%', 'median', '95%', 'most'], ...spreads], 5),
    faults.length > 0 ? 'Likely faults' : 'No likely faults',
    ...aligned(faults, 2),
    ...(limits.minScript ? [] : [NO_SCRIPT_CHECK]),
    ...shared,
  ].join('\n');
}

/** The training corpora and dev set of a configuration. Each says for itself how it is read. */
async function fromYaml(path: string, values: FlagValues): Promise<{ train: Corpus[]; dev?: Corpus }> {
  const unusable = Object.keys(values).find((flag) => !['dev', 'test', 'json', 'languages'].includes(flag));
  if (unusable)
    throw new HonyakuError('option', `--${unusable} does not apply to ${path}; set it there, for each corpus.`);
  const tree = await readYamlFile(path);
  const given = { languages: values.languages ?? tree.languages, data: rebaseData(tree.data, dirname(path)) };
  const sections = z.object({ languages: z.string().optional(), data: dataSchema });
  const { languages, data } = await checked(sections, given, (key) => `${path}: ${key}`);
  const withLanguages = (corpus: Corpus) => ({ languages, ...corpus, weight: undefined });
  return { train: data.train.map(withLanguages), dev: data.dev && withLanguages(data.dev) };
}

export async function checkCommand(paths: string[], values: FlagValues): Promise<void> {
  const { corpus, json, ...sets } = await readOptions(schema, checkFlags, paths, values);
  const isYaml = /\.ya?ml$/i.test(corpus.file ?? '');
  const { train, dev } = isYaml ? await fromYaml(paths[0], values) : { train: [corpus], dev: undefined };
  const heldOut: Record<string, Corpus> = dev ? { dev } : {};
  for (const [name, files] of Object.entries(sets)) heldOut[name] = readLike(corpusIn(files), corpus, values);
  for (const [index, entry] of train.entries()) {
    const name = entry.name ?? entry.file ?? `${entry.source} and ${entry.target}`;
    const report = await runJob(checkCorpus(entry, heldOut));
    console.log(json ? JSON.stringify({ name, ...report }) : (index > 0 ? '\n' : '') + describe(name, report));
  }
}
