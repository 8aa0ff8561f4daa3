import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterEach, expect, test, vi } from 'vitest';
import { parse, stringify } from 'yaml';
import { repository } from '../../../tools/test-support.js';
import { requestsFor } from '../src/experiment/file/oracle.js';
import { readExperiment } from '../src/experiment/file/read-experiment.js';
import { readTestSet } from '../src/experiment/file/test-set.js';
import { prelude } from '../src/preludes/context-nmt.js';
import { idleWorkshop } from '../src/preludes/workshop.js';
import { expectSuccess, honyaku, inFolder, records, write } from './support.js';

afterEach(() => vi.restoreAllMocks());

const table = (name, rows) =>
  write(name, `document\tja\ten\n${rows.map((row) => `${row.document}\t${row.source}\t${row.target}\n`).join('')}`);
const files = { train: records.slice(12, 150), dev: records.slice(0, 3), test: records.slice(3, 12) };
for (const [name, rows] of Object.entries(files)) table(`talks/${name}.tsv`, rows);

const recipeNames = readdirSync(join(repository, 'recipes')).filter((name) => name.startsWith('context-paper'));
const recipe = (name) =>
  parse(readFileSync(join(repository, 'recipes', name), 'utf8').replace(/\$(NEWS|TED)/g, 'talks'));
const shrunk = {
  model: { width: 8, heads: 1, feedForward: 8, encoderLayers: 1, decoderLayers: 1 },
  training: { maxSteps: 1, batchTokens: 64 },
  decoding: { beam: 1, maxLength: 3 },
  seeds: [1],
  threads: 1,
};

test("the paper's recipes differ only in their corpus and direction", () => {
  const [first, ...others] = recipeNames.map((name) => ({
    ...recipe(name),
    title: '',
    description: '',
    languages: '',
  }));
  expect(others).toEqual([first, first, first]);
});

test("the paper's recipe runs on a stand-in, with one first pass, and labels its oracle", () => {
  const text = stringify({ ...recipe(recipeNames[0]), ...shrunk }).replaceAll('layers: 6', 'layers: 1');
  const { stdout, stderr } = expectSuccess(honyaku(['experiment', write('paper.yaml', text), '--format', 'markdown']));
  expect(stdout).toMatch(/\| reference, given references \(oracle\) \|/);
  expect(stdout).toContain('An oracle is given the references');
  expect(readFileSync(inFolder('runs/paper/results.csv'), 'utf8').match(/\(oracle\)/g)).toHaveLength(1);
  // The row with no context is the first-pass model.
  expect(stderr).not.toContain('Training the first-pass model');
  expect(stderr.match(/Translating the contexts/g)).toHaveLength(1);
  expect(stderr.match(/The first pass equals the reference in 0.0% of \d+ contexts/g)).toHaveLength(3);
});

test('an oracle on a model with no context is refused before any training', () => {
  const text = stringify({ ...recipe(recipeNames[0]), ...shrunk, variants: [{ name: 'plain', oracle: true }] });
  const { status, stderr } = honyaku(['experiment', write('plain.yaml', text), '--dry-run']);
  expect([status, stderr]).toEqual([1, expect.stringMatching(/"plain".*not trained with context/)]);
});

test('one configuration trains with tags and a curriculum by folds, on a mixture, and translates documents', () => {
  const talks = (name) => ({ file: `talks/${name}.tsv`, tags: { style: 'talk' } });
  const config = {
    out: 'both',
    languages: 'ja-en',
    data: {
      train: [talks('train'), { source: 'train.ja', target: 'train.en', tags: { style: 'web' } }],
      dev: talks('dev'),
    },
    model: shrunk.model,
    training: shrunk.training,
    threads: 1,
    techniques: {
      tagger: {},
      'context-nmt': { mode: 'curriculum', firstPass: { folds: 2, decoding: shrunk.decoding } },
    },
  };
  const { stderr } = expectSuccess(honyaku(['train', write('both.yaml', stringify(config))]));
  expect(stderr).toMatch(/Training the first-pass model, fold 2 of 2[^]*equals the reference/);

  const translate = ['translate', 'both', '--tag', 'style=web', '--format', 'jsonl', '--beam', '1'];
  const lines = expectSuccess(honyaku(translate, '猫。\n犬。\n\n犬。\n\n猫。\n犬。\n')).stdout.split('\n');
  expect(lines[6]).toBe(lines[1]);
  expect(lines[3]).not.toBe(lines[1]);

  const oneDocument = ['-i', write('one-document.ja', '猫。\n犬。\n'), '--shard', '2/2'];
  expect(honyaku([...translate, ...oneDocument]).stderr).toMatch(/is one document/);
  const wrongSide = '{"source":"犬。","context":[{"source":"猫。"}]}\n';
  expect(honyaku([...translate, '--input-format', 'jsonl'], wrongSide).stderr).toMatch(/reads earlier target/);

  const tests = { test: { ...talks('test'), tags: { style: 'poem' } } };
  const tagged = write('tagged.yaml', stringify({ ...config, out: undefined, tests }));
  expect(honyaku(['experiment', tagged, '--dry-run']).stderr).toMatch(/No training pair has the tag style=poem/);
});

test("a test set's documents stay apart, and only an oracle sees references, of earlier sentences", async () => {
  const rows = ['a', 'a', 'a', '', 'b', 'a', 'a'].map((document, i) => ({
    document,
    source: `s${i}`,
    target: `t${i}`,
  }));
  const tests = { test: { file: table('edges.tsv', rows) } };
  const experiment = await readExperiment(
    inFolder(write('edges.yaml', stringify({ ...recipe(recipeNames[1]), tests }))),
  );
  const testSet = await readTestSet(experiment.tests[0]);
  const [usual, oracle] = [0, -1].map((row) => requestsFor(experiment.rows.at(row), testSet));
  expect(usual.map(({ document }) => document)).toEqual(['a', 'a', 'a', undefined, 'b', 'a#6', 'a#6']);
  expect(JSON.stringify(usual)).not.toMatch(/t\d/);
  const seen = oracle.map(({ context }) => context.map(({ target }) => target).join());
  expect(seen).toEqual(['', 't0', 't0,t1', '', '', '', 't5']);
  const scattered = { ...testSet, requests: testSet.requests.slice(2, 6) };
  expect(() => requestsFor(experiment.rows.at(-1), scattered)).toThrow(/has no documents/);
});

/** Runs the prelude with a workshop that copies each source, and notes what it was asked to train. */
async function prepared(own, { train = files.train, ...options } = {}) {
  const workshop = {
    ...idleWorkshop,
    standsIn: false,
    train: vi.fn(idleWorkshop.train),
    take: vi.fn(idleWorkshop.take),
  };
  const told = vi.spyOn(console, 'error').mockImplementation(() => {});
  const given = { ...options, techniques: own && { 'context-nmt': own } };
  const task = await prelude.before({ data: { train }, options: given, folder: inFolder() }, workshop);
  return {
    task,
    workshop,
    trained: workshop.train.mock.calls.map(([, , options]) => options),
    told: told.mock.lastCall,
  };
}

test('folds each get a model with no context, and no option of the first pass reaches the model', async () => {
  const firstPass = { folds: 2, training: { maxSteps: 5 } };
  const { task, trained } = await prepared({ mode: 'mix', firstPass }, { training: { seed: 3, dropout: 0.2 } });
  expect(trained).toEqual(Array(2).fill({ techniques: {}, training: { dropout: 0.2, maxSteps: 5 } }));
  expect(task.options.techniques).toEqual({ 'context-nmt': { mode: 'mix' } });
});

test("a user's own model is taken, and a first pass that equals the references is pointed out", async () => {
  const train = files.train.map((record) => ({ ...record, source: record.target }));
  const { workshop, trained, told } = await prepared({ mode: 'machine', firstPass: { model: 'mine' } }, { train });
  expect([workshop.take.mock.calls, trained]).toEqual([[[inFolder('mine')]], []]);
  expect(told[0]).toMatch(/100.0% of .*firstPass.folds/);
});

test("fine-tuning keeps the parent's mode, and makes its first pass", async () => {
  const options = { mode: 'curriculum', k: 2, layers: 2 };
  write('parent/config.json', JSON.stringify({ techniques: [{ name: 'context-nmt', options }] }));
  const { task, trained } = await prepared(undefined, { from: inFolder('parent') });
  expect(task.options.techniques['context-nmt']).toEqual(options);
  expect(trained[0].techniques['context-nmt']).toEqual({ layers: 2 });
});

test('nothing is trained for a corpus with no documents, or for options that are wrong', async () => {
  const train = files.train.map(({ source, target }) => ({ source, target }));
  expect((await prepared({ mode: 'mix' }, { train })).trained).toEqual([]);
  await expect(prepared({ firstPass: { folds: 2 } })).rejects.toThrow(/makes no first pass/);
  await expect(prepared({ mode: 'mix', firstPass: { model: 'a', folds: 2 } })).rejects.toThrow(/trained already/);
  await expect(prepared({ mode: 'mix', firstPass: { fold: 2 } })).rejects.toThrow(/firstPass.*folds/);
});
