import { execFileSync } from 'node:child_process';
import { existsSync, mkdirSync, readdirSync, readFileSync } from 'node:fs';
import { setTimeout } from 'node:timers/promises';
import { loadModel, ModelScorer, ModelTranslator, train } from '@honyaku/core-transformer';
import { afterAll, beforeAll, describe, expect, test, vi } from 'vitest';
import { parse, stringify } from 'yaml';
import { repository } from '../../../tools/test-support.js';
import { createProgram } from '../src/program.js';
import { inFolder, records, start, write } from './support.js';

// A paraphrase here drops characters from the end. The real generators have tests of their own.
const generated = vi.hoisted(() => []);
vi.mock('../src/paraphrasers.js', async (original) => ({
  ...(await original()),
  openParaphraser: async () => ({
    dispose: async () => {},
    async paraphrase(sentences, count) {
      generated.push(...sentences);
      return sentences.map((source) => [1, 2, 3].slice(0, count).map((cut) => ({ text: source.slice(0, -cut) })));
    },
  }),
}));

const sentences = records.slice(0, 4);
const file = (name, lines) => inFolder(write(name, lines.map((line) => `${line}\n`).join('')));
const side = (name, key, own = sentences) =>
  file(
    name,
    own.map((record) => record[key]),
  );
const [source, reference] = [side('test.ja', 'source'), side('test.en', 'target')];
const [forward, backward, mbart] = ['ja-en', 'en-ja', 'pretrained/mbart'].map((name) => inFolder(name));
const linesIn = (text) => text.split('\n').slice(0, -1);
const jsonIn = (...path) => linesIn(readFileSync(inFolder(...path), 'utf8')).map((line) => JSON.parse(line));
const shape = { width: 16, heads: 2, feedForward: 32, encoderLayers: 1, decoderLayers: 1 };

const logged = vi.spyOn(console, 'error').mockImplementation(() => {});
vi.stubEnv('HONYAKU_CACHE', inFolder('cache'));
afterAll(() => vi.unstubAllEnvs());

/** Runs the command in this process, and gives the lines that it prints. */
async function honyaku(...args) {
  const output = vi.spyOn(process.stdout, 'write').mockReturnValue(true);
  const log = vi.spyOn(console, 'log').mockImplementation((line) => process.stdout.write(`${line}\n`));
  try {
    await createProgram().parseAsync(args, { from: 'user' });
    return linesIn(output.mock.calls.map(([text]) => text).join(''));
  } finally {
    for (const spy of [output, log]) spy.mockRestore();
  }
}

beforeAll(async () => {
  const training = { maxSteps: 10, batchTokens: 256, optimizer: 'adamw', learningRate: 0.02, average: 1 };
  const swapped = records.map(({ source, target }) => ({ source: target, target: source }));
  for (const [languages, pairs] of Object.entries({ 'ja-en': records, 'en-ja': swapped })) {
    await train(
      { train: pairs.slice(0, 100) },
      { out: inFolder(languages), languages, model: shape, training },
      { threads: 1 },
    );
  }
  mkdirSync(inFolder('pretrained'));
  execFileSync('tar', ['-xzf', `${repository}/packages/pretrained/test/models.tar.gz`, '-C', inFolder('pretrained')]);
});

const search = ['--max-length', '6', '--threads', '1'];
const whole = ['translate', forward, '-i', source, '--paraphrase', '3', '--nbest', '2', '--rerank', 'mean', ...search];

describe('translate --rerank', () => {
  test('picks by the mean of both models, explains itself, and can be tuned from its explanations', async () => {
    const lines = await honyaku(...whole, '--backward', backward, '--explain', inFolder('why.jsonl'));
    const choices = jsonIn('why.jsonl');
    const [ahead, behind] = await Promise.all([forward, backward].map((folder) => loadModel(folder)));
    const plain = await new ModelTranslator(ahead, { maxLength: 6 }, { threads: 1 }).translate(
      sentences.map(({ source }) => source),
    );
    expect(choices.map(({ candidates }) => candidates[0].text)).toEqual(plain.map(({ text }) => text));
    const scorers = [ahead, behind].map((model) => new ModelScorer(model, { threads: 1 }));
    for (const [i, { source, candidates }] of choices.entries()) {
      const there = await scorers[0].score(candidates.map(({ text }) => ({ source, target: text })));
      const back = await scorers[1].score(candidates.map(({ text }) => ({ source: text, target: source })));
      const means = there.map(
        (one, j) => (one.logProbability / one.tokens + back[j].logProbability / back[j].tokens) / 2,
      );
      expect(candidates.map(({ total }) => total)).toEqual(means.map((mean) => expect.closeTo(mean, 4)));
      expect(lines[i]).toBe(candidates[means.indexOf(Math.max(...means))].text);
      expect(candidates.reduce((sum, { count }) => sum + count, 0)).toBe(5);
    }
    const wanted = choices.map(({ candidates }) => candidates.at(-1).text);
    const given = ['rerank', '--candidates', inFolder('why.jsonl')];
    expect(await honyaku(...given)).toEqual(lines);
    expect(await honyaku(...given, '--by', 'oracle', '--reference', file('wanted.en', wanted))).toEqual(wanted);
    await expect(honyaku(...given, '--score-length-penalty', '0')).rejects.toThrow(/cannot change saved scores/);
    const tuned = await honyaku(...given, '--reference', inFolder('wanted.en'), '--tune', inFolder('weights.json'));
    expect(await honyaku(...whole, '--backward', backward, '--rerank', inFolder('weights.json'))).toEqual(tuned);
  });

  test('takes a multilingual model as the scorer, and as the translator', async () => {
    const flags = ['--direction', 'ja-en', '--format', 'jsonl'];
    for (const args of [[...whole, '--scorer', mbart], whole.with(1, mbart)]) {
      const [{ candidates }] = (await honyaku(...args, ...flags)).map((line) => JSON.parse(line));
      expect([candidates[0].features.forward, candidates[0].features.backward].map(Math.sign)).toEqual([-1, -1]);
    }
  });

  test.each([
    [[], /needs backward scores; give --backward/],
    [['--backward', forward], /translates one way only/],
    [['--backward', inFolder('missing')], /missing/],
    [['--forward', backward, '--backward', backward], /as the forward scorer: This model has no direction "ja-en"/],
    [['--backward', backward, '--rerank', 'chrf'], /makes no use of --backward/],
    [['--rerank', backward], /no way to rerank.*--backward/],
    [['--rerank', 'chrf', '--explain', source], /it is also an input/],
    [['--rerank', 'chrf', '--command', 'cat'], /There are 2 translators/],
  ])('refuses %j', (flags, message) => expect(honyaku(...whole, ...flags)).rejects.toThrow(message));
});

describe('an outside translator', () => {
  const paraphrases = file(
    'paraphrases.jsonl',
    [['one', 'two', 'twos', 'too'], [''], ['six']].map(([source, ...rest]) =>
      JSON.stringify({ source, paraphrases: rest.map((text) => ({ text })) }),
    ),
  );
  const through = (command) => [
    'rerank',
    '--paraphrases',
    paraphrases,
    '--command',
    command,
    '--batch-lines',
    '2',
    '--retries',
    '0',
  ];

  test('that dies half-way leaves a cache, which is used only if it is named', async () => {
    const [sent, broken] = [inFolder('sent'), inFolder(write('broken', ''))];
    const args = through(`test -e ${sent} -a -e ${broken} && rm ${broken} && exit 9; tee -a ${sent}`);
    const { message } = await honyaku(...args).catch((error) => error);
    const [, cache] = /status 9 .* add --cache (.+)$/.exec(message);
    expect(await honyaku(...args, '--cache', cache)).toEqual(['twos', '', 'six']);
    expect(linesIn(readFileSync(sent, 'utf8'))).toEqual(['one', 'two', 'twos', 'too', 'six']);
    await honyaku(...args);
    expect(linesIn(readFileSync(sent, 'utf8'))).toHaveLength(10);
  });

  test('is sent nothing if the tuned weights could not be saved', async () => {
    const flags = ['--reference', file('three.en', ['one', '', 'six']), '--tune', inFolder('missing/weights.json')];
    await expect(honyaku(...through(`tee ${inFolder('paid')}`), ...flags)).rejects.toThrow(/Cannot write .*weights/);
    expect(existsSync(inFolder('paid'))).toBe(false);
  });

  test('is stopped by Ctrl-C, in one line', async () => {
    const { child, output, ended } = start(through('test -e begun && echo $$ > pid && sleep 60; touch begun; cat'));
    await vi.waitUntil(() => existsSync(inFolder('pid')), { timeout: 120_000 });
    await setTimeout(50);
    child.kill('SIGINT');
    expect([await ended, output.stderr]).toEqual([
      1,
      expect.stringMatching(/^honyaku: Stopped by SIGINT.*--cache \S+\n$/),
    ]);
    expect(() => process.kill(Number(readFileSync(inFolder('pid'), 'utf8')), 0)).toThrow();
  });
});

test('rerank picks among systems and n-best lists, and reports the oracle', async () => {
  const [one, good] = [file('one.ja', ['猫']), 'the cat sat on the mat'];
  const systems = ['a dog ran', good, `${good} too`, 'the cat sat'].map((line, i) => file(`${9 - i}`, [line]));
  expect(await honyaku('rerank', '--source', one, ...systems, '--reference', systems[2], '--by', 'bleu')).toEqual([
    good,
  ]);
  expect(logged.mock.calls.slice(-4).join('\n')).toMatch(
    /^plain +BLEU 0.00.*\nchosen +BLEU 84.65.*\noracle +BLEU 100.00.*\n1 of 1/,
  );
  expect(await honyaku('rerank', '--source', one, ...systems, '--margin', '1')).toEqual(['a dog ran']);
  const nbest = file('list.nbest', ['0 ||| a ||| LM= -2 ||| -1', '0 ||| b ||| LM= -1 ||| -2']);
  expect(
    await honyaku('rerank', '--source', one, '--nbest', nbest, '--by', file('lm.json', ['{"weights":{"LM":1}}'])),
  ).toEqual(['b']);
  await expect(honyaku('rerank', '--source', source, ...systems)).rejects.toThrow(
    /9 has 1 lines, and the source has 4/,
  );
});

describe('experiments', () => {
  const dev = {
    source: side('dev.ja', 'source', records.slice(10, 14)),
    target: side('dev.en', 'target', records.slice(10, 14)),
  };
  const common = {
    ...{ languages: 'ja-en', threads: 1, scoring: { metrics: ['bleu'] }, decoding: { maxLength: 6 } },
    tests: { talk: { source, target: reference, dev } },
  };
  const rerank = { paraphrasers: [{}], paraphrases: 3, backward: 'en-ja' };
  const experiment = (name, changes, ...flags) =>
    honyaku(
      'experiment',
      file(`${name}.yaml`, [stringify({ ...common, ...changes })]),
      '--out',
      inFolder(name),
      ...flags,
    );
  const resultsOf = (name) => JSON.parse(readFileSync(inFolder(name, 'results.json'), 'utf8')).tests[0].rows;

  test('rows share paraphrases and scores, agree with the command, and keep their explanations', async () => {
    const variants = [
      { name: 'k', decoding: { nbest: 2 }, rerank, grid: { 'rerank.paraphrases': [1, 3] } },
      { name: 'best', like: 'k (paraphrases=3)', rerank: { by: 'oracle' } },
      { name: 'tuned', like: 'k (paraphrases=3)', rerank: { tune: 'weights' } },
      { name: 'outside', translator: { model: null, command: 'cat' }, rerank: { paraphrasers: [{}], by: 'chrf' } },
    ];
    const settings = { translator: { model: 'ja-en' }, variants };
    generated.length = 0;
    await experiment('shared', settings);
    expect(generated).toHaveLength(8);
    expect(readdirSync(inFolder('shared/store')).filter((name) => name.startsWith('scores'))).toHaveLength(8);
    const rows = resultsOf('shared');
    const [one, three, , , outside] = rows.map(({ runs }) => jsonIn('shared', runs[0].translations.explanations));
    expect(one[0].candidates.reduce((sum, { count }) => sum + count, 0)).toBe(3);
    expect(three.map(({ text }) => text)).toEqual(await honyaku(...whole, '--backward', backward));
    expect(outside[0].candidates[1]).toMatchObject({ text: sentences[0].source.slice(0, -1), origin: 'paraphrase' });
    expect(rows.map(({ oracle }) => oracle)).toEqual([undefined, undefined, 'choice', undefined, undefined]);
    expect(existsSync(inFolder('shared/rows/tuned/run-1/talk/weights.json'))).toBe(true);
    expect(await experiment('shared', settings, '--dry-run')).toEqual([]);
    // Only the oracle reads the test's references.
    const tests = { talk: { source, target: dev.target, dev } };
    expect(await experiment('shared', { ...settings, tests }, '--dry-run')).toEqual(['rerank "talk" for "best"']);
  });

  test.each([
    [{ rerank: { ...rerank, backward: null } }, /give a backward scorer/],
    [{ rerank: { by: 'chrf' } }, /one candidate a sentence/],
    [{ training: { maxSteps: 1 } }, /"training" has no effect on this translator/],
    [{ rerank: { ...rerank, tune: 'margin' } }, /has no "dev"/, { source, target: reference }],
    [{}, /holds most of the test sentences/, { ...dev, dev }],
  ])('%j is refused before any work', async (variant, message, talk = common.tests.talk) => {
    const settings = { translator: { model: 'ja-en' }, tests: { talk }, variants: [{ name: 'one', ...variant }] };
    await expect(experiment('wrong', settings, '--dry-run')).rejects.toThrow(message);
  });

  test("the paper's recipe runs on stand-ins", async () => {
    for (const name of ['train', 'dev', 'aspec']) {
      for (const [ending, key] of Object.entries({ ja: 'source', en: 'target' }))
        side(`paper/${name}.${ending}`, key, sentences.slice(0, 2));
    }
    vi.stubEnv('CORPORA', inFolder('paper')).stubEnv('MODELS', inFolder());
    const text = readFileSync(`${repository}/recipes/paraphrase-paper.yaml`, 'utf8').replaceAll('$MODELS/mbart', mbart);
    const standIn = {
      model: shape,
      training: { maxSteps: 1, optimizer: 'adamw', average: 1 },
      decoding: { maxLength: 2 },
    };
    const { tests, variants, ...recipe } = parse(text);
    // One point of each grid, on one test set.
    const firsts = (grid) => Object.fromEntries(Object.entries(grid).map(([key, [first]]) => [key, [first]]));
    const rows = variants.map((variant) => ({ ...variant, grid: firsts(variant.grid), against: null }));
    await experiment('paper-run', { ...recipe, ...standIn, tests: { ASPEC: tests.ASPEC }, variants: rows });
    expect(resultsOf('paper-run')).toHaveLength(31);
  });
});
