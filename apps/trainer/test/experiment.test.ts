import { existsSync, readdirSync, readFileSync, renameSync } from 'node:fs';
import { join } from 'node:path';
import { gzipSync } from 'node:zlib';
import { corpusBleu } from '@honyaku/bleu';
import { beforeAll, expect, test, vi } from 'vitest';
import { stringify } from 'yaml';
import { repository } from '../../../tools/test-support.js';
import { corpus, expectSuccess, honyaku, inFolder, linesOf, records, set, small, start, write } from './support.js';

const sentences = records.slice(0, 12);
const side = (name) => sentences.map((record) => `${record[name]}\n`).join('');
const testSet = { source: write('test.ja', side('source')), target: write('test.en', side('target')) };
// With a steady rate, a shorter run is the start of a longer one.
const training = { maxSteps: 40, batchTokens: 256, learningRate: 0.02, warmupSteps: 0, decay: 'none', dropout: 0.1 };
const common = {
  languages: 'ja-en',
  data: { train: { source: 'train.ja', target: 'train.en' }, dev: testSet },
  tests: { talk: testSet },
  model: { width: 16, heads: 2, feedForward: 32, encoderLayers: 1, decoderLayers: 1 },
  training,
  decoding: { maxLength: 12 },
  threads: 1,
};
const plain = { name: 'plain', seeds: [1, 2] };
const branch = { name: 'branch', branch: { from: 'plain', step: 20 }, seeds: [2], training: { maxSteps: 3 } };
const variants = [
  plain,
  { name: 'greedy', like: 'plain', decoding: { beam: 1 } },
  branch,
  { name: '../Outside', outputs: { talk: 'test.en' }, against: 'greedy' },
];

const command = (changes, ...flags) => [
  'experiment',
  write('trial.yaml', stringify({ ...common, variants, ...changes })),
  ...flags,
];
const run = (changes, ...flags) => expectSuccess(honyaku(command(changes, ...flags)));
const workFor = (changes) => run(changes, '--dry-run').stdout.split('\n').slice(0, -1);
const inOut = (...path) => inFolder('runs/trial', ...path);
const weightsIn = (folder) => readFileSync(join(folder, 'model.safetensors'));
const stepsIn = (out, kind) =>
  readdirSync(inFolder(out, 'store')).flatMap((name) => (name.startsWith(kind) ? inFolder(out, 'store', name) : []));

let first;
beforeAll(() => void (first = run({}, '--format', 'json')));

test("it scores every row, and each row's model and translations are where the results say", () => {
  expect(first.stdout).toBe(readFileSync(inOut('results.json'), 'utf8'));
  for (const extension of ['md', 'tex', 'csv'])
    expect(readFileSync(inOut(`results.${extension}`), 'utf8')).toContain('greedy');
  expect(stepsIn('runs/trial', 'model')).toHaveLength(3);
  const { rows } = JSON.parse(first.stdout).tests[0];
  expect(rows.map(({ name, against, runs }) => [name, against, runs.map(({ model }) => model?.steps)])).toEqual([
    ['plain', undefined, [40, 40]],
    ['greedy', 'plain', [40, 40]],
    ['branch', 'plain', [23]],
    ['../Outside', 'greedy', [undefined]],
  ]);
  for (const { translations, scores } of rows.flatMap(({ runs }) => runs)) {
    const lines = readFileSync(inOut(translations.file), 'utf8').split('\n').slice(0, -1);
    expect(scores.BLEU).toBe(corpusBleu(lines, [sentences.map(({ target }) => target)]).score);
  }
  expect(rows[3].runs[0].translations.file).toBe('rows/outside/run-1/talk/translations.txt');
  const { model, translations } = rows[1].runs[1];
  const again = honyaku(['translate', inOut(model.folder), '--beam', '1', '--max-length', '12', '-i', 'test.ja']);
  expect(again.stdout).toBe(readFileSync(inOut(translations.file), 'utf8'));
});

test('run again, it does nothing, and gives the same results', () => {
  const { stdout, stderr } = run({}, '--format', 'json');
  expect(stderr).toMatch(/^Steps: 10 done, 0 to do/);
  expect(stdout).toBe(first.stdout);
});

test('only what a change affects is done again', () => {
  expect(workFor({ variants: [plain, { name: 'wide', like: 'plain', decoding: { beam: 3 } }] })).toEqual([
    'translate "talk" with "wide", seed 1',
    'translate "talk" with "wide", seed 2',
  ]);
  const moved = { source: write('moved/a.gz', gzipSync(linesOf('source'))), target: 'train.en' };
  const mended = { source: 'test.ja', target: write('mended.en', `Well, ${side('target')}`) };
  const other = { ...testSet, source: write('other.ja', `はい。${side('source')}`) };
  const changed = { source: 'train.ja', target: write('changed.en', `Well, ${linesOf('target')}`) };
  const renamed = [{ name: 'renamed' }, { name: 'changed', data: { train: changed }, tests: ['mended'] }];
  expect(workFor({ data: { train: moved, dev: testSet }, tests: { mended, other }, variants: renamed })).toEqual([
    'translate "other" with "renamed", seed 1',
    'train "changed", seed 1',
    'translate "mended" with "changed", seed 1',
  ]);
});

test('a branch starts from the very weights of its step', () => {
  const settings = Object.entries({ ...training, maxSteps: 20, seed: 2 }).map(
    ([key, value]) => `training.${key}=${value}`,
  );
  const dev = ['--dev-source', 'test.ja', '--dev-target', 'test.en'];
  expectSuccess(honyaku(['train', ...corpus, ...dev, ...small, ...set(...settings), '--out', 'twenty']));
  const [point] = stepsIn('runs/trial', 'branch-point');
  expect(weightsIn(point).equals(weightsIn(inFolder('twenty')))).toBe(true);
});

test('two copies of the command share the steps, and give the scores of one', async () => {
  const copies = [1, 2].map(() => start(command({ out: 'shared' }, '--format', 'json')));
  expect(await Promise.all(copies.map(({ ended }) => ended))).toEqual([0, 0]);
  const taken = copies.flatMap(({ output }) => output.stderr.match(/(?<=^\[\d+\/\d+\] )train .*/gm) ?? []);
  expect(taken).toHaveLength(3);
  const scoresIn = (json) => JSON.parse(json).tests[0].rows.map(({ runs }) => runs.map(({ scores }) => scores));
  for (const { output } of copies) expect(scoresIn(output.stdout)).toEqual(scoresIn(first.stdout));
});

test('it goes on from the checkpoint after a kill or Ctrl-C, and can branch at a step that has gone by', async () => {
  const changes = { out: 'killed', training: { ...training, checkpointSeconds: 0 }, seeds: [2] };
  const args = command({ ...changes, variants: [{ name: 'plain' }] });
  const metrics = () =>
    existsSync(inFolder('killed/store')) &&
    stepsIn('killed', 'model')
      .map((folder) => join(folder, 'metrics.jsonl'))
      .find(existsSync);
  for (const [step, signal, status] of [
    [3, 'SIGKILL', null],
    [22, 'SIGINT', 130],
  ]) {
    const { child, ended } = start(args);
    await vi.waitUntil(() => metrics() && readFileSync(metrics(), 'utf8').includes(`"step":${step},`), {
      timeout: 60_000,
      interval: 2,
    });
    child.kill(signal);
    expect(await ended).toBe(status);
  }
  const later = { ...changes, variants: [{ name: 'plain' }, branch, { ...branch, name: 'tuned', branch: 'plain' }] };
  expect(run(later).stderr).toMatch(/Resuming after step [23]\d\n/);
  renameSync(inFolder('killed'), inFolder('renamed'));
  for (const row of ['plain', 'branch']) {
    const [resumed, whole] = [inFolder('renamed'), inOut()].map((out) =>
      weightsIn(join(out, 'rows', row, 'seed-2/model')),
    );
    expect(resumed.equals(whole)).toBe(true);
  }
  const tuned = JSON.parse(readFileSync(inFolder('renamed/results.json'), 'utf8')).tests[0].rows[2];
  expect(tuned.runs[0].model.steps).toBe(43);
  expect(tuned.runs[0].model.cpuSeconds).toBeUndefined();
});

const plugins = [join(repository, 'examples/length-plugin/plugin.js')];

test.each([
  [{ model: { heads: 3 } }, /the width must be a multiple/],
  [{ plugins, techniques: { length: { weight: -1 } } }, /techniques.length.weight/],
  [{ languages: 'en-ja' }, /no direction "ja-en"/],
])('a mistake that only the model shows is found before any training: %#', (variant, message) => {
  const { status, stderr } = honyaku(
    command({ out: 'never', variants: [{ name: 'good' }, { name: 'bad', ...variant }] }),
  );
  expect(stderr.trim().split('\n').at(-1)).toMatch(
    new RegExp(`^honyaku: trial.yaml: variant "bad": .*${message.source}`),
  );
  expect([status, existsSync(inFolder('never'))]).toEqual([1, false]);
});

test("a renamed row's links go, and the user's own files stay", () => {
  write('runs/trial/rows/greedy/notes.txt', 'mine');
  run({
    variants: [
      { ...plain, name: 'A' },
      { ...plain, name: 'a' },
    ],
  });
  expect(readdirSync(inOut('rows')).sort()).toEqual(['a', 'a-2', 'greedy']);
  expect(readdirSync(inOut('rows/greedy'))).toEqual(['notes.txt']);
  expect(stepsIn('runs/trial', 'model')).toHaveLength(3);
});
