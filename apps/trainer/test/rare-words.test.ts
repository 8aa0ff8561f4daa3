import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { loadModel } from '@honyaku/core-transformer';
import { afterAll, expect, test, vi } from 'vitest';
import { parse, stringify } from 'yaml';
import { repository } from '../../../tools/test-support.js';
import { experimentCommand } from '../src/commands/experiment.js';
import { rareWordsCommand } from '../src/commands/rare-words.js';
import { trainCommand } from '../src/commands/train.js';
import { expectSuccess, honyaku, inFolder, write } from './support.js';

const text = (lines) => lines.map((line) => `${line}\n`).join('');
const nouns = { 先生: 'teachers', 猫: 'cats', 犬: 'dogs', 鳥: 'birds' };
const verbs = { 走る: 'run', 歌う: 'sing', 寝る: 'sleep' };
const pairs = Object.entries(nouns).flatMap(([名詞, noun]) =>
  Object.entries(verbs).flatMap(([動詞, verb]) => Array(2).fill([`${名詞}が${動詞}。`, `the ${noun} ${verb} .`])),
);
pairs.push(['先生が歌う。', 'the pedagogues sing .'], ['猫が泳ぐ。', 'the cats swim .']);
for (const [name, own] of Object.entries({ train: pairs, dev: pairs.slice(-2), test: pairs.slice(-2) })) {
  write(`aspec/${name}.ja`, text(own.map(([source]) => source)));
  write(`aspec/${name}.en`, text(own.map(([, target]) => target)));
}
write('ppdb', '[NNS] ||| pedagogues ||| teachers ||| p(e|f)=0.69 p(f|e)=5 ||| 0-0\n');
const messages = vi.spyOn(console, 'error').mockImplementation(() => {});
afterAll(() => vi.unstubAllEnvs());

test('the command finds paraphrases through the source, and its table does the same again', () => {
  const flags = ['--source', 'aspec/train.ja', '--write-table', 'table.tsv', '--report', 'report.json'];
  const { stdout, stderr } = expectSuccess(honyaku(['rare-words', 'aspec/train.en', ...flags]));
  expect(stdout).toBe(text(pairs.map(([, target]) => target.replace('pedagogues', 'teachers'))));
  expect(stderr).toMatch(/Rare before: 2 of 104 tokens[^]*Rare after: +1 of 104[^]*pedagogues → teachers \(1\)/);
  expect(JSON.parse(readFileSync(inFolder('report.json'), 'utf8')).after.rareTokens).toBe(1);
  expect(expectSuccess(honyaku(['rare-words', 'aspec/train.en', '--table', 'table.tsv'])).stdout).toBe(stdout);
});

test('the command names the cause of a mistake', async () => {
  const [target, table] = [inFolder('aspec/train.en'), inFolder('ppdb')];
  await expect(rareWordsCommand(target, {})).rejects.toThrow(/give one of --table and --source/);
  await expect(rareWordsCommand(target, { table, passes: 'all' })).rejects.toThrow(/--passes: .*"unlimited"/);
  await expect(rareWordsCommand(target, { table, report: target, overwrite: true })).rejects.toThrow(/also an input/);
});

const standIn = {
  cache: 'cache',
  model: { width: 8, heads: 1, feedForward: 8, encoderLayers: 1, decoderLayers: 1 },
  training: { maxSteps: 1, optimizer: 'adamw', average: 1 },
  threads: 1,
};
const corpus = (name) => ({ source: `aspec/${name}.ja`, target: `aspec/${name}.en` });
const train = (name, config) =>
  trainCommand(inFolder(write(`${name}.yaml`, stringify({ ...standIn, out: name, ...config }))), {});

test('training rewrites the targets before it learns its words', async () => {
  const data = { train: corpus('train'), dev: corpus('dev'), rareWords: { table: 'ppdb', keep: 9 } };
  const vocabulary = { unit: 'words', size: 300 };
  await train('words', { data, vocabulary, preparation: { source: ['mecab'] } });
  const { source, target } = (await loadModel(inFolder('words'))).network.tokenizers;
  expect(target.decode(target.encode('the pedagogues swim .'))).toBe('the <unk> swim .');
  expect(source.decode(source.encode('猫が跳ぶ。'))).toBe('猫が<unk>。');
  expect(messages.mock.calls.join()).toMatch(/pedagogues → teachers/);

  await expect(train('no-dev', { data: { ...data, dev: undefined } })).rejects.toThrow(/rewritten too; give data.dev/);
  await expect(train('typo', { data: { ...data, rareWords: { pases: 1 } } })).rejects.toThrow(/did you mean "passes"/);
});

test('the paper-scale recipe runs on stand-ins, and its table counts unknown words', async () => {
  vi.stubEnv('ASPEC', inFolder('aspec'));
  vi.stubEnv('PPDB', inFolder('ppdb'));
  const recipe = parse(readFileSync(join(repository, 'recipes/rare-words-paper.yaml'), 'utf8'));
  // The two grids are one object. Rewriting's own tests cover the other numbers of passes.
  recipe.variants[1].grid['data.rareWords.passes'] = ['unlimited'];
  const outside = { name: 'outside', outputs: { test: write('outside.en', 'the <unk> <unk> .\nthe <unk> swim .\n') } };
  const changes = { store: 'store', decoding: { beam: 1, maxLength: 2 }, variants: [...recipe.variants, outside] };
  const file = inFolder(write('paper.yaml', stringify({ ...recipe, ...standIn, ...changes })));
  const output = vi.spyOn(process.stdout, 'write').mockReturnValueOnce(true);
  await experimentCommand(file, { format: 'markdown', out: inFolder('paper') });
  const [header, , ...rows] = output.mock.calls[0][0].match(/^\|.*/gm).map((line) => line.split(' | '));
  expect(rows).toHaveLength(6);
  expect(rows.at(-1)[header.indexOf('Unknown words')]).toBe('3');
});
