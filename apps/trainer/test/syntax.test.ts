import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { formatConllu, readCorpus } from '@honyaku/corpus';
import { afterAll, beforeAll, describe, expect, test, vi } from 'vitest';
import { parse, stringify } from 'yaml';
import { repository } from '../../../tools/test-support.js';
import { failure } from '../../../packages/common/test/support.js';
import { experimentCommand } from '../src/commands/experiment.js';
import { trainCommand } from '../src/commands/train.js';
import { treesCommand } from '../src/commands/trees.js';
import { expectSuccess, honyaku, inFolder, records, write } from './support.js';
import { gzipSync } from 'node:zlib';

for (const [name, rows] of Object.entries({
  train: records.slice(3, 30),
  dev: [records[0]],
  test: records.slice(1, 3),
})) {
  for (const [language, side] of Object.entries({ ja: 'source', de: 'source', en: 'target' })) {
    write(`corpus/${name}.${language}`, rows.map((record) => `${record[side]}\n`).join(''));
    const parses = rows.map((record, i) => formatConllu(i, record[side], record.fields[`${side}Tree`]));
    write(`corpus/${name}.${language}.conllu.gz`, gzipSync(parses.join('')));
  }
}
for (const name of ['ASPEC', 'WMT14']) vi.stubEnv(name, inFolder('corpus'));
const told = vi.spyOn(console, 'error').mockImplementation(() => {});
afterAll(() => vi.unstubAllEnvs());

const standIn = {
  cache: 'cache',
  model: { width: 8, heads: 1, feedForward: 8, encoderLayers: 1, decoderLayers: 1 },
  vocabulary: { size: 400 },
  training: { maxSteps: 1, optimizer: 'adamw', average: 1 },
  threads: 1,
};

describe('a configuration with parses', () => {
  const corpus = (name) => ({
    source: `corpus/${name}.ja`,
    target: `corpus/${name}.en`,
    parses: { source: `corpus/${name}.ja.conllu.gz` },
  });
  const trainWith = (techniques, more = {}) => {
    const config = {
      ...standIn,
      ...more,
      out: 'model',
      data: { train: corpus('train'), dev: corpus('dev') },
      techniques,
    };
    return trainCommand(inFolder(write('train.yaml', stringify(config))), {});
  };
  let lines;
  beforeAll(async () => {
    await trainWith({ syncsyntax: {} });
    lines = told.mock.calls.join('\n');
  });

  test('says how much is parsed, and shows the attachment score', () => {
    expect(lines).toContain('Parses: 27 source and 0 target sentences of 27 pairs');
    expect(lines).toMatch(/step 1: greedy dev BLEU .*, encoder UAS \d+\.\d\d/);
  });

  test('gives a model that writes trees, which can be read back as parses', async () => {
    const lines = ['彼は本を読んだ。', '', "  I don't\tknow... (私は犬が好きです)"];
    const { stdout } = expectSuccess(honyaku(['trees', 'model'], lines.join('\n')));
    expect(stdout.match(/^# sent_id.*/gm)).toEqual(['# sent_id = 1', '# sent_id = 3']);
    expect(stdout.match(/\t0\troot\t/g)).toHaveLength(2);
    const [source, conllu] = [write('in.ja', lines.join('\n')), write('in.conllu', stdout)].map((name) =>
      inFolder(name),
    );
    const read = await readCorpus({ source, target: source, parses: { source: conllu } });
    expect(
      read.map(({ source, fields }) => fields?.sourceTree.map(({ start, end }) => source.slice(start, end)).join('|')),
    ).toEqual(['彼|は|本|を|読ん|だ|。', undefined, "I|don|'|t|know|...|(|私|は|犬|が|好き|です|)"]);
    const input = inFolder(write('long.txt', `a\n${'q '.repeat(1100)}`));
    await expect(treesCommand(inFolder('model'), { input })).rejects.toThrow(
      failure('input', /line 2: it has more than/),
    );
  });

  test('is refused if nothing reads them', async () => {
    for (const techniques of [{}, { syncsyntax: { method: 'distance' } }])
      await expect(trainWith(techniques)).rejects.toThrow(failure('option', /has parses, and no technique reads them/));
    write(
      'parent/config.json',
      JSON.stringify({ techniques: [{ name: 'syncsyntax', options: { method: 'distance' } }] }),
    );
    await expect(trainWith({}, { from: 'parent' })).rejects.toThrow(failure('option', /no technique reads them/));
  });
});

const recipeText = (name) => readFileSync(join(repository, `recipes/syntax-paper-${name}.yaml`), 'utf8');

test('the two WMT recipes differ only in their language', () => {
  const settings = (text) => ({ ...parse(text, { merge: true }), title: '', description: '' });
  const romanian = recipeText('wmt16-en-ro')
    .replace(/\bro\b/g, 'de')
    .replaceAll('WMT16', 'WMT14');
  expect(settings(romanian)).toEqual(settings(recipeText('wmt14-en-de')));
});

test.each([
  ['aspec', 4],
  ['wmt14-en-de', 4],
])('the paper-scale recipe of %s runs on stand-ins', async (name, rows) => {
  const quick = { ...standIn, store: 'store', decoding: { beam: 1, maxLength: 2 }, scoring: { metrics: ['chrf'] } };
  const file = inFolder(write(`${name}.yaml`, stringify({ ...parse(recipeText(name), { merge: true }), ...quick })));
  vi.spyOn(process.stdout, 'write').mockReturnValueOnce(true);
  await experimentCommand(file, { format: 'csv', out: inFolder(name) });
  expect(JSON.parse(readFileSync(inFolder(name, 'results.json'), 'utf8')).tests[0].rows).toHaveLength(rows);
});
