import { once } from 'node:events';
import { readdirSync, readFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { basename } from 'node:path';
import { gunzipSync } from 'node:zlib';
import { generateDialogues, readCorpus } from '@honyaku/corpus';
import { expect, onTestFinished, test } from 'vitest';
import { dataFile, hasData, honyakuBin } from '../../../tools/test-support.js';
import { expectOneLine, expectSuccess, honyaku, inFolder, shell, start, write } from './support.js';

const data = (...args) => expectSuccess(honyaku(['data', ...args])).stdout;
const read = (name) => readFileSync(inFolder(name), 'utf8');
write('pets.ja', '猫です。\nA dog.\n猫です。\n鳥です。\n');
write('pets.en', 'A cat.\n犬です。\nA cat.\nA bird.\n');
write('seen.tsv', 'en\tja\na bird .\t鳥 だ 。\n');

test('check takes the languages from the names of the files', () => {
  const report = data('check', 'pets.ja', 'pets.en', '--dev', 'seen.tsv');
  expect(report).toMatch(/4 pairs[^]*swapped +1 +25.0% .* at 2\n +duplicate +1 .* at 3\n/);
  expect(report).toMatch(/1 pair of dev[^]*the source +0[^]*the target +1 +100.0%/);
});

test("check reads a training configuration's corpora", () => {
  const train = '[{ source: ../pets.ja, target: ../pets.en, name: pets, weight: 2 }, { file: ../seen.tsv }]';
  write('run/a.yaml', `out: model\nlanguages: ja-en\ndata: { train: ${train}, dev: { file: ../seen.tsv } }`);
  const reports = data('check', 'run/a.yaml', '--json').trim().split('\n').map(JSON.parse);
  expect(reports.map(({ name, pairs, overlap }) => [name, pairs, overlap.dev.both.count])).toEqual([
    ['pets', 4, 0],
    ['seen.tsv', 1, 1],
  ]);
});

test('clean says what it dropped and why', () => {
  const report = data(
    'clean',
    'pets.ja',
    'pets.en',
    '--test',
    'seen.tsv',
    '--keep-duplicates',
    '--out',
    'c.ja',
    'c.en',
  );
  expect(report).toMatch(/Kept 2 of 4 pairs \(50.0%\)[^]*swapped +1[^]*overlap +1/);
  expect(read('c.en')).toBe('A cat.\nA cat.\n');
});

test('clean reads a scored table from a pipe', () => {
  write('scored', '0.9 ||| d ||| 猫 ||| cat\n0.2 ||| d ||| 犬 ||| bird\n');
  const flags = ['--separator', '|||', '--columns', '3,4,2,score=1', '--set', 'filter.fields.score.min=0.5', '--only'];
  expectSuccess(shell('honyaku data clean <(cat scored) --out scored.tsv "$@"', flags));
  expect(read('scored.tsv')).toBe('source\ttarget\tdocument\tscore\n猫\tcat\td\t0.9\n');
});

test('split writes parts that share nothing', () => {
  expect(data('split', 'train.ja', 'train.en', '--out', 'parts', '--dev', '30', '--test', '0')).toMatch(/dev +30 /);
  expect(readdirSync(inFolder('parts')).sort()).toEqual(['dev.en', 'dev.ja', 'train.en', 'train.ja']);
  const report = data('check', 'parts/train.ja', 'parts/train.en', '--json', '--dev', 'parts/dev.ja', 'parts/dev.en');
  expect(JSON.parse(report).overlap.dev).toMatchObject({ pairs: 30, source: { count: 0 }, target: { count: 0 } });
});

test('a failed write leaves no file', () => {
  const result = shell('trap "" XFSZ; ulimit -f 1; honyaku data clean train.ja train.en --out full/a.ja full/a.en');
  expectOneLine(result, /Cannot write full\/a\.\w+: it would pass the limit on file size/);
  expect(readdirSync(inFolder('full'))).toEqual([]);
});

test('nor does an interruption', () => {
  const script = `mkfifo slow; mkdir cut; exec 3<>slow
    "${process.execPath}" "${honyakuBin}" data clean slow --out cut/a.jsonl &
    until ls cut/* >&2; do sleep 0.1; done; kill $!; wait $!`;
  expect([shell(script).status, readdirSync(inFolder('cut'))]).toEqual([143, []]);
});

test.each([
  [['split', 'train.ja', 'train.en', '--out', '.', '--overwrite'], /Cannot write train.ja: it is also an input/],
  [['clean', 'seen.tsv', '--out', 'pets.ja', 'pets.en'], /it exists; .* --overwrite\./],
  [['clean', 'seen.tsv', '--out', 'a.docx'], /Cannot write pairs to a.docx/],
  [['clean', 'seen.tsv', '--out', 'a.tsv', '--max-ratio', 'big'], /--max-ratio: give a number/],
  [['check', 'pets.ja'], /line 1: it has one column; give --separator, or two files/],
  [['check', 'seen.tsv', '--columns', '1,2,3,4'], /--columns 1,2,3,4: write source,target/],
  [['get', 'tanka', '--out', 'never'], /No corpus is named "tanka"; choose from tanaka/],
])('data %j gives one line', (args, message) => {
  expectOneLine(honyaku(['data', ...args]), message);
});

test.runIf(hasData())('get lays out tanaka as the recipes name it', async () => {
  const textOf = (path) => (path.endsWith('.gz') ? gunzipSync(readFileSync(path)) : readFileSync(path)).toString();
  const server = createServer(({ url }, response) => {
    const [, name, part] = /^(.*?)(?:\.00(\d))?$/.exec(basename(url));
    const lines = textOf(dataFile(`tanaka/${name}${part ? '.gz' : ''}`)).split(/(?<=\n)/);
    response.end(lines.splice(10_000 * (part ?? 0), 10_000).join(''));
  }).listen(0, '127.0.0.1');
  await once(server, 'listening');
  onTestFinished(() => void server.close());
  const { output, ended } = start([
    'data',
    'get',
    'tanaka',
    '--out',
    'got',
    '--mirror',
    `http://127.0.0.1:${server.address().port}`,
  ]);
  expect(await ended, output.stderr).toBe(0);
  expect(output.stdout).toMatch(/tanaka is in got\/tanaka\n +by Y. Oda.*licence: none stated/);
  for (const name of readdirSync(dataFile('tanaka'))) {
    expect(textOf(inFolder('got/tanaka', name)) === textOf(dataFile(`tanaka/${name}`))).toBe(true);
  }
});

test('dialogues writes records that are read back with their tags and trees', async () => {
  data('dialogues', 'talk.jsonl', '--count', '3', '--seed', '2');
  const found = await readCorpus({ file: inFolder('talk.jsonl') }, 'ja-en');
  expect(found).toEqual(generateDialogues({ dialogues: 3, seed: 2 }));
});
