import { resolve } from 'node:path';
import { expect, test, vi } from 'vitest';
import { stringify } from 'yaml';
import { readExperiment } from '../src/experiment/file/read-experiment.js';
import { makePlan } from '../src/experiment/work/plan.js';
import { inFolder, linesOf, records, write } from './support.js';

const files = { source: 'train.ja', target: 'train.en' };
const common = {
  device: 'cpu',
  data: { train: files },
  tests: { news: files },
  training: { maxSteps: 100, dropout: 0.1 },
};
const read = (changes) =>
  readExperiment(inFolder(write('file.yaml', stringify({ ...common, ...changes }))), inFolder('out'));
const workOf = async (changes) => (await makePlan(await read(changes))).steps.map(({ label }) => label);

test('a variant changes keys one by one, removes them with null, and replaces a corpus whole', async () => {
  const variants = [
    { name: 'a', training: { dropout: null, clip: 2 }, data: { dev: { file: 'dev.tsv' } }, seeds: [4, 5] },
    { name: 'b', like: 'a', data: { train: { file: 'other.tsv' } }, decoding: { beam: 2 } },
  ];
  const [a, b] = (await read({ variants })).rows;
  expect(a.settings.training).toMatchObject({ maxSteps: 100, clip: 2 });
  expect(a.settings.training.dropout).toBeUndefined();
  expect(b.settings.data).toEqual({ train: [{ file: inFolder('other.tsv') }], dev: { file: inFolder('dev.tsv') } });
  expect([b.settings.training, b.settings.seeds, b.search]).toEqual([a.settings.training, [4, 5], { beam: 2 }]);
});

test('a grid has a row for each combination, tested against the same point of another grid', async () => {
  const grid = { 'training.dropout': [null, 0.3], 'decoding.beam': [1, 4] };
  const { rows } = await read({
    variants: [
      { name: 'a', grid },
      { name: 'b', grid, against: 'a' },
    ],
  });
  expect(
    rows.slice(4).map(({ name, against, settings, search }) => [name, against, settings.training.dropout, search.beam]),
  ).toEqual([
    ['b (dropout=default, beam=1)', 'a (dropout=default, beam=1)', undefined, 1],
    ['b (dropout=default, beam=4)', 'a (dropout=default, beam=4)', undefined, 4],
    ['b (dropout=0.3, beam=1)', 'a (dropout=0.3, beam=1)', 0.3, 1],
    ['b (dropout=0.3, beam=4)', 'a (dropout=0.3, beam=4)', 0.3, 4],
  ]);
});

test("a branch takes its parent's settings, less those that the parent's model fixes", async () => {
  const parent = { name: 'a', model: { width: 8 }, preparation: { source: ['nfkc'] }, training: { clip: 2 } };
  const [, { settings }] = (await read({ variants: [parent, { name: 'b', branch: 'a' }] })).rows;
  expect([settings.model, settings.preparation, settings.training.clip]).toEqual([{}, {}, 2]);
});

test('a path may start with a variable, which is taken from the working folder', async () => {
  vi.stubEnv('CORPORA', 'my corpora');
  const { rows } = await read({ data: { train: { source: '$CORPORA/a', target: '${CORPORA}/$b' } } });
  expect(rows[0].settings.data.train).toEqual([{ source: resolve('my corpora/a'), target: resolve('my corpora/$b') }]);
});

test('rows share whatever is the same, however it is written', async () => {
  write('copy.ja', `\uFEFF${linesOf('source').replaceAll('\n', '\r\n')}`);
  const variants = [
    { name: 'a' },
    { name: 'defaults', training: { decay: 'linear', checkpointSeconds: 5 }, decoding: { beam: 5 }, threads: 1 },
    { name: 'copy', data: { train: { ...files, source: 'copy.ja' } } },
    { name: 'greedy', decoding: { beam: 1 } },
    { name: 'branch', branch: { from: 'a', step: 50 }, grid: { 'training.clip': [1, 2] } },
  ];
  expect(await workOf({ variants })).toEqual([
    'train "a", seed 1',
    'translate "news" with "a", seed 1',
    'translate "news" with "greedy", seed 1',
    'keep step 50 of "a", seed 1',
    'train "branch (clip=1)", seed 1',
    'translate "news" with "branch (clip=1)", seed 1',
    'train "branch (clip=2)", seed 1',
    'translate "news" with "branch (clip=2)", seed 1',
  ]);
});

test('a shortlist counts by its content', async () => {
  const contents = { one: '1', moved: '1', other: '2' };
  for (const [name, content] of Object.entries(contents)) write(`${name}/shortlist.json`, content);
  const variants = Object.keys(contents).map((name) => ({ name, decoding: { shortlist: name } }));
  expect((await workOf({ variants })).slice(1)).toEqual([
    'translate "news" with "one", seed 1',
    'translate "news" with "other", seed 1',
  ]);
});

test('a file that changes after it was hashed is not trained on', async () => {
  write('changing.en', linesOf('target'));
  const { steps } = await makePlan(await read({ data: { train: { ...files, target: 'changing.en' } } }));
  write('changing.en', `more ${linesOf('target')}`);
  await expect(steps[0].run()).rejects.toThrow(/changing.en changed while the experiment ran/);
});

write('short.en', 'one\ntwo\n');
const second = (variant, more) => ({ variants: [{ name: 'a' }, { name: 'b', ...variant }], ...more });
const twoTests = { tests: { news: files, talk: files } };
const values = Array.from({ length: 40 }, (_, index) => index + 1);

test.each([
  [{ variant: [] }, /file.yaml: unknown key "variant"; did you mean "variants"/],
  [{ variants: { a: {} } }, /variants: write a list/],
  [{ variants: [{ seeds: [1] }] }, /variant 1: name: give a name/],
  [{ tests: undefined }, /tests: name each test set/],
  [{ tests: { news: { ...files, sorce: 'x' } } }, /test set "news": .*unknown key "sorce"/],
  [{ tests: { news: { ...files, references: 'short.en' } } }, /test set "news": .*short.en has 2 lines/],
  [{ data: undefined }, /variant "baseline": data/],
  [{ seeds: [1, 1] }, /seeds: it lists a value twice/],
  [{ data: { train: { file: '$NOT_SET/a.tsv' } } }, /needs the environment variable NOT_SET/],
  [second({ name: 'a' }), /two rows are named "a"/],
  [second({ training: { dropuot: 0 } }), /variant "b": training: unknown key "dropuot"; did you mean "dropout"/],
  [second({ agianst: 'a' }), /did you mean "against"/],
  [second({ training: { seed: 2 } }), /list it under "seeds"/],
  [second({ decoding: { beam: 0 } }), /variant "b": decoding.beam/],
  [second({ device: 'abacus' }), /variant "b": device/],
  [second({ against: 'c' }), /no row is named "c"; the rows are: "a", "b"/],
  [second({ against: 'b' }), /it names this row/],
  [second({ like: 'b' }), /no model above it is named "b"/],
  [second({ tests: ['talk'] }), /choose from "news"/],
  [{ ...twoTests, variants: [{ name: 'a', tests: ['news'] }] }, /test set "talk": no row has it/],
  [
    {
      ...twoTests,
      variants: [
        { name: 'a', tests: ['news'] },
        { name: 'b', tests: ['talk'], against: 'a' },
      ],
    },
    /none of this row's test sets/,
  ],
  [second({ grid: { dropout: [0] } }), /"dropout" is not a setting/],
  [second({ grid: { 'training.dropout': [0, 2] } }), /variant "b": training.dropout/],
  [second({ grid: { 'training.clip': values, 'decoding.beam': values } }), /more than 1000 rows/],
  [second({ branch: { from: 'a', step: 101 } }), /maxSteps of at least 101/],
  [second({ branch: { from: 'a', step: 5 } }, { training: { maxSteps: 9, maxMinutes: 1 } }), /no other limit/],
  [second({ branch: 'a', model: { width: 8 } }), /a branch keeps the model of "a"/],
  [second({ branch: 'a', seeds: [2] }), /"a" has no seed 2/],
  [second({ branch: 'a', like: 'a' }), /drop "like"/],
  [
    second({ outputs: { news: 'short.en' } }),
    new RegExp(`short.en has 2 lines, and the test set has ${records.length}`),
  ],
  [second({ outputs: { news: 'train.en' }, decoding: {} }), /"decoding" has no effect/],
  [second({ data: { train: { ...files, target: 'short.en' } } }), /variant "b": .*short.en has 2 lines/],
  [second({ plugins: ['./none.js'] }), /variant "b": Cannot load the plug-in/],
  [second({ from: 'nowhere' }), /variant "b": Cannot read .*nowhere/],
])('mistake %# is named, with its place', async (changes, message) => {
  await expect(workOf(changes)).rejects.toMatchObject({
    name: 'HonyakuError',
    message: expect.stringMatching(message),
  });
});
