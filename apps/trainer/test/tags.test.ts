import { existsSync, readdirSync, readFileSync, rmSync } from 'node:fs';
import { loadModel, ModelTranslator, StepCache } from '@honyaku/core-transformer';
import tagger from '@honyaku/tagger';
import { beforeAll, expect, test, vi } from 'vitest';
import { stringify } from 'yaml';
import { experimentCommand } from '../src/commands/experiment.js';
import { trainCommand } from '../src/commands/train.js';
import { techniquesIn, withBuiltIns } from '../src/plugins.js';
import { CachedWorkshop } from '../src/preludes/cached-workshop.js';
import { expectOneLine, expectSuccess, honyaku, inFolder, records, write } from './support.js';

const side = (name, start, end) =>
  records
    .slice(start, end)
    .map((record) => `${record[name]}\n`)
    .join('');
const part = (name, start, end) => ({
  source: write(`${name}.ja`, side('source', start, end)),
  target: write(`${name}.en`, side('target', start, end)),
});
const decoding = { maxLength: 3, sampling: { topK: 5 } };
const data = {
  train: [
    { ...part('web', 0, 100), name: 'web', tags: { style: 'web' } },
    { ...part('news', 100, 150), name: 'news', tags: { style: 'news' } },
  ],
  backTranslate: [
    { target: part('more', 150, 170).target, like: 'news', decoding },
    { target: 'more.en', like: 'web', sample: 10, decoding },
  ],
  dev: { ...part('dev', 170, 173), tags: { style: 'news' } },
};
const common = {
  languages: 'ja-en',
  cache: 'steps',
  data,
  model: { width: 16, heads: 2, feedForward: 32, encoderLayers: 1, decoderLayers: 1 },
  training: { maxSteps: 2, batchTokens: 256, optimizer: 'adamw', average: 1 },
  threads: 1,
};
const config = (changes) =>
  write('tags.yaml', stringify({ ...common, out: 'model', techniques: { tagger: { noise: {} } }, ...changes }));
const read = (...path) => readFileSync(inFolder(...path), 'utf8');
const stepsIn = (folder, kind) => readdirSync(inFolder(folder)).filter((name) => name.startsWith(kind));
const storedIn = (model) => JSON.parse(read(model, 'techniques/tagger/tags.json'));

/** Runs a command in this process, which spares its start, and gives what it said. */
async function said(command) {
  const spies = ['error', 'log'].map((name) => vi.spyOn(console, name).mockImplementation(() => {}));
  try {
    await command();
    return spies.flatMap((spy) => spy.mock.calls).join('\n');
  } finally {
    spies.forEach((spy) => spy.mockRestore());
  }
}
const trainWith = (changes) => said(() => trainCommand(inFolder(config(changes)), {}));

let first;
beforeAll(() => void (first = expectSuccess(honyaku(['train', config()])).stderr));

test('one file back-translates, finds noise and tags, with no --plugin', () => {
  expect(first.match(/^(Training|Translating|Aligning) [^,]*/gm)).toEqual([
    'Training the reverse model',
    'Translating text 1 of data.backTranslate',
    'Translating text 2 of data.backTranslate',
    'Aligning words to find the noisy pairs',
  ]);
  expect(first).toContain('Data: 180 pairs');
  expect(storedIn('model').defaults).toEqual({ origin: 'human', style: 'news', noise: 'clean' });
  expect(read('model/config.json')).not.toMatch(/more\.en|share"/);
});

test('run again, it repeats nothing; and the defaults can be chosen afterwards', async () => {
  const log = await trainWith({ techniques: { tagger: { noise: {}, chooseDefaults: true } } });
  expect(log).toMatch(/there is nothing to do/);
  expect(log).not.toMatch(/^(Training|Translating text|Aligning)/m);
  const tried = [...log.matchAll(/^Dev BLEU (\S+) with (.*)/gm)];
  expect(tried).toHaveLength(storedIn('model').combinations.filter(({ noise }) => noise === 'clean').length);
  expect(log).toContain(`Default tags: ${tried.toSorted((a, b) => b[1] - a[1])[0][2]}`);
});

test('translate takes tags from flags and from JSON lines', async () => {
  const input = '{"source":"猫"}\n{"source":"猫","tags":{"style":"news"}}\n{"source":"猫","fields":{"style":"news"}}\n';
  const flags = ['--input-format', 'jsonl', '--format', 'jsonl', '--max-length', '3', '--tag', 'style=web'];
  const lines = expectSuccess(honyaku(['translate', 'model', ...flags], input))
    .stdout.trim()
    .split('\n')
    .map(JSON.parse);
  const translator = new ModelTranslator(await loadModel(inFolder('model'), { techniques: [tagger] }), {
    maxLength: 3,
  });
  expect(lines).toEqual(
    await translator.translate(['web', 'news', 'news'].map((style) => ({ source: '猫', tags: { style } }))),
  );
  expect(lines[0].score).not.toBe(lines[1].score);
  expectOneLine(honyaku(['translate', 'model', '--tag', 'style=law'], '猫\n'), /style=law; use one of: web, news/);
});

test('data tag writes the same mixture for another toolkit', () => {
  const { stdout, stderr } = expectSuccess(
    honyaku(['data', 'tag', config(), '--out', 'out.ja', 'out.en', '--dev-out', 'dev.tsv']),
  );
  expect(stderr).toMatch(/^Wrote .*\n.*translate: <origin=human> <style=news> <noise=clean>\n$/);
  expect(stdout.trim().split('\n')).toHaveLength(6);
  expect(read('out.en').startsWith(side('target', 0, 170))).toBe(true);
  const sources = read('out.ja').trim().split('\n');
  expect(sources[0].replace(/<noise=\w+> /, '')).toBe(`<origin=human> <style=web> ${records[0].source}`);
  expect(sources.slice(150).map((line) => line.split(' ', 2).join())).toEqual([
    ...Array(20).fill('<origin=back-translated>,<style=news>'),
    ...Array(10).fill('<origin=back-translated>,<style=web>'),
  ]);
  expect(read('dev.tsv')).toContain(`<style=news> <noise=clean> ${records[170].source}\t`);
});

test.each([
  [{ techniques: {} }, /has tags, and no technique reads them/],
  [{ data: { ...data, dev: undefined } }, /give data.dev/],
  [
    { data: { ...data, dev: { ...data.dev, tags: { style: 'law' } } } },
    /^data.dev: No training pair has the tag style=law/,
  ],
  [{ data: { ...data, backTranslate: { target: 'more.en' } } }, /"back-translated" has no value for the facet "style"/],
  [{ data: { ...data, backTranslate: { target: 'more.en', like: 'law' } } }, /use one of: web, news/],
  [
    { data: { ...data, backTranslate: { target: 'more.en', model: 'model' } } },
    /translates ja-en; name a model for en-ja/,
  ],
  [
    {
      languages: undefined,
      from: 'model',
      model: undefined,
      data: { ...data, backTranslate: { target: 'more.en', model: 'model' } },
    },
    /translates ja-en; name a model for en-ja/,
  ],
  [{ techniques: { tagger: { facet: [] } } }, /did you mean "facets"/],
])('mistake %# shows before any model is trained', async (changes, message) => {
  await expect(trainWith({ ...changes, out: 'never', cache: 'empty' })).rejects.toThrow(message);
  expect(existsSync(inFolder('empty'))).toBe(false);
});

test("an experiment's rows and seeds share a back-translation, and a dry run makes none", async () => {
  const variants = [{ name: 'untagged' }, { name: 'tagged', seeds: [2], techniques: { tagger: {} } }];
  const file = inFolder(write('trial.yaml', stringify({ ...common, tests: { dev: data.dev }, decoding, variants })));
  const run = (flags) => said(() => experimentCommand(file, { format: 'csv', out: inFolder('runs/trial'), ...flags }));
  expect(await run({ dryRun: true })).not.toMatch(/^(Training|Translating) /m);
  expect(existsSync(inFolder('runs'))).toBe(false);
  vi.spyOn(process.stdout, 'write').mockReturnValueOnce(true);
  expect((await run()).match(/^(Training|Translating) /gm)).toHaveLength(3);
  expect(stepsIn('runs/trial/store', 'model')).toHaveLength(3);
  expect(storedIn('runs/trial/rows/tagged/seed-2/model').defaults).toEqual({ origin: 'human', style: 'news' });
});

test('a translation that was cut short goes on from its last part', async () => {
  const workshop = new CachedWorkshop(new StepCache(inFolder('parts')), {
    techniques: [],
    settled: async () => ({ threads: 1 }),
  });
  const sources = Array.from({ length: 2050 }, (_, index) => (index % 1024 === 1 ? `${index}` : ''));
  const pairs = [];
  const translate = () =>
    said(async () => {
      const model = await workshop.take(inFolder('model'));
      for await (const pair of await workshop.translate('it', model, sources, (source) => ({ source }), decoding))
        pairs.push(pair);
    });
  await translate();
  const step = `parts/${stepsIn('parts', 'translated')[0]}`;
  const last = stepsIn(step, 'part').find((name) => JSON.parse(read(step, name, 'step.json')).length === 2);
  rmSync(inFolder(step, last, 'step.json'));
  expect((await translate()).match(/Translated .*/g)).toEqual(['Translated 2,050 sentences']);
  expect(pairs.slice(2050)).toEqual(pairs.slice(0, 2050));
  expect(pairs.slice(2050).map(([source, text]) => [source, text !== ''])).toEqual(
    sources.map((source) => [source, source !== '']),
  );
});

test("a model's folder can ask only for the project's own techniques", async () => {
  write(
    'other/config.json',
    JSON.stringify({ techniques: ['zod', 'constructor', 'tagger'].map((name) => ({ name, package: 'zod' })) }),
  );
  expect(await withBuiltIns([], await techniquesIn(inFolder('other')))).toEqual([tagger]);
});
