import { bleu, chrf, corpusBleu } from '@honyaku/bleu';
import { Random } from '@honyaku/common';
import * as fc from 'fast-check';
import { describe, expect, test, vi } from 'vitest';
import { askOracle, hasPython } from '../../../tools/test-support.js';
import * as reranker from '../src/index.js';
import { lineSearch } from '../src/tuning/line-search.js';
import { listOf, texts, upper } from './support.js';

const { fromSystems, functionTranslator, HonyakuError, measure, oracle, readNbest, rerank, translateAndRerank, tune } =
  reranker;
const scorerOf = (score) => ({ score: vi.fn(async (requests) => requests.map(score)) });
const byLength = () =>
  scorerOf(({ source, target }) => ({ logProbability: -source.length - target.length, tokens: 1 }));

describe('forced decoding', () => {
  const table = { 'x one': [-2, 4], 'one x': [-6, 5], 'x two': [-3.6, 6], 'two x': [-3, 5] };
  const known = () =>
    scorerOf(({ source, target }) => {
      const [logProbability, tokens] = table[`${source} ${target}`];
      return { logProbability, tokens };
    });
  const lists = [listOf('x', 'one', 'two')];

  test('the mean of both ways, for each token, decides', async () => {
    const scorer = known();
    const [choice] = await rerank(lists, { scorer, languages: 'ja-en' });
    expect(choice).toMatchObject({ text: 'two', chosen: 1, reason: 'best' });
    expect(choice.candidates.map(({ total }) => total)).toEqual([expect.closeTo(-0.85), expect.closeTo(-0.6)]);
    expect(scorer.score.mock.calls.map(([[{ direction }]]) => direction)).toEqual(['ja-en', 'en-ja']);
    const [unnormalised] = await rerank(lists, { scorer: { forward: scorer, backward: scorer }, lengthPenalty: 0 });
    expect(unnormalised.candidates.map(({ total }) => total)).toEqual([-4, -3.3]);
  });

  test('the plain translation wins ties, and within the margin', async () => {
    const options = { scorer: known(), languages: 'ja-en' };
    expect(await rerank(lists, { ...options, margin: 0.26 })).toMatchObject([{ text: 'one', reason: 'margin' }]);
    expect(await rerank(lists, { ...options, margin: 0.24 })).toMatchObject([{ text: 'two' }]);
    expect(await rerank(lists, { ...options, scorer: byLength() })).toMatchObject([{ text: 'one', reason: 'best' }]);
  });

  test('an explanation can be reranked with no scorer', async () => {
    const saved = JSON.parse(JSON.stringify(await rerank(lists, { scorer: known(), languages: 'ja-en' })));
    expect(await rerank(saved, { by: 'mean' })).toEqual(saved);
    expect(await rerank(saved, { by: { weights: { forward: 1 } } })).toMatchObject([{ text: 'one', chosen: 0 }]);
  });

  test('a candidate that lacks the scores which the others carry is refused, and does not win', async () => {
    const [choice] = await rerank(lists, { scorer: known(), languages: 'ja-en' });
    const given = [choice, { ...choice, candidates: [...choice.candidates, { text: 'added' }] }];
    await expect(rerank(given, { by: 'mean' })).rejects.toThrow(/sentence 2 has no "forward" score/);
    await expect(tune(given, [['one', 'two']])).rejects.toThrow(/sentence 2 has no "forward" score/);
  });

  test('a sentence too long to score keeps its plain translation, and spoils no other', async () => {
    const scorer = scorerOf(({ source, target }) => {
      if (source.length > 900) throw new HonyakuError('input', 'Too long.');
      return { logProbability: -target.length, tokens: 1 };
    });
    const given = [1000, 800, 1, 5000].map((length) => listOf('x'.repeat(length), 'plain', 'new'));
    const choices = await rerank(given, { scorer, languages: 'ja-en' });
    expect(texts(choices)).toEqual(['plain', 'new', 'new', 'plain']);
    expect(choices[0]).toMatchObject({ reason: 'unscored', warnings: [expect.stringContaining('Too long.')] });
    // A model with no limit of its own would run out of memory.
    expect(choices[3].warnings).toEqual([expect.stringContaining('over 4096 bytes')]);
    expect(texts(await rerank(choices, { by: { weights: { length: -1 } } }))).toEqual(['new', 'new', 'new', 'new']);
  });

  test.each([
    [{ by: 'mean' }, /give a forward scorer/],
    [{ scorer: byLength() }, /give "languages"/],
    [{ by: { weights: { chfr: 1 } } }, /need "chfr".*they have: chrf/],
    [{ by: 'ter' }, /by: Invalid option/],
    [{ margins: 1 }, /margins/],
    [{ scorer: scorerOf(() => ({ logProbability: NaN, tokens: 1 })), languages: 'ja-en' }, /gave NaN/],
  ])('%j is refused', (options, message) => expect(rerank(lists, options)).rejects.toThrow(message));
});

test.runIf(hasPython())(
  "expected utilities are the means of sacreBLEU's sentence scores, repeats included",
  async () => {
    const groups = [
      [
        '13a',
        ['The cat sat on the mat.', 'A cat sat on the mat, on the mat.', 'The cat sat on the mat.', 'Cat!', '😀 cat'],
      ],
      ['ja-mecab', ['猫がマットの上に座った。', '猫はマットに座りました。', '猫だ。']],
    ];
    for (const [tokenize, given] of groups) {
      const [{ candidates }] = await measure([listOf('x', ...given)]);
      for (const metric of ['chrf', 'bleu']) {
        const { means } = askOracle('mbr.py', { peer: 'sacrebleu', metric, tokenize, lists: [given] });
        for (const { text, features } of candidates)
          expect(100 * features[metric]).toBeCloseTo(means[0][given.indexOf(text)], 9);
      }
    }
  },
);

describe('the whole job', () => {
  const adding = (...endings) => ({
    paraphrase: async (sentences, count) =>
      sentences.map((source) => endings.slice(0, count).map((end) => ({ text: source + end }))),
  });

  test('paraphrasers combine, repeats go once, and scores are against the source', async () => {
    const [send, scorer] = [
      vi.fn(upper),
      scorerOf(({ target }) => ({ logProbability: target === 'A2' ? -1 : -2, tokens: 1 })),
    ];
    const paraphraser = [adding('1', '2', '3'), adding('', '2')];
    const options = { translator: functionTranslator(send), paraphraser, paraphrases: 2, scorer, languages: 'ja-en' };
    const choices = await translateAndRerank(['a', ' ', 'a'], options);
    expect(texts(choices)).toEqual(['A2', '', 'A2']);
    expect(send.mock.calls.map(([lines]) => lines)).toEqual([['a', 'a1', 'a2']]);
    expect(choices[0].candidates[2]).toMatchObject({ origin: 'paraphrase', paraphrase: 'a2' });
    expect(new Set(scorer.score.mock.calls[0][0].map(({ source }) => source))).toEqual(new Set('a'));
  });

  test('choices are handed over before a later failure, and mistakes cost nothing', async () => {
    const send = vi.fn((lines) => (lines.includes('1500') ? [] : lines));
    const [translator, done] = [functionTranslator(send), []];
    const sentences = Array.from({ length: 2000 }, (_, i) => `${i}`);
    await expect(translateAndRerank(sentences, { translator, by: 'mean' })).rejects.toThrow(/scorer/);
    await expect(translateAndRerank(sentences, { translator, scorer: byLength() })).rejects.toThrow(/languages/);
    await expect(translateAndRerank([{ source: 'a', document: '1' }], { translator })).rejects.toThrow(/"context"/);
    expect(send).not.toHaveBeenCalled();
    await expect(translateAndRerank(sentences, { translator, onChoices: (own) => done.push(...own) })).rejects.toThrow(
      /0 lines/,
    );
    expect(texts(done)).toEqual(sentences.slice(0, 1024));
  });

  test("a system's blank never wins, and systems must be as long as the source", async () => {
    const lists = fromSystems(
      ['x', 'y'],
      [
        { name: 'a', lines: ['', ''] },
        { name: 'b', lines: ['b', ' '] },
      ],
    );
    expect(texts(await rerank(lists, { by: { weights: { 'system:a': 1 } } }))).toEqual(['b', '']);
    expect(() => fromSystems(['x'], [{ name: 'a', lines: [] }])).toThrow(/a has 0 lines, and the source has 1/);
  });
});

describe('n-best lists', () => {
  const read = (text, sources = ['x']) => readNbest({ name: 'list', bytes: [Buffer.from(text)] }, sources);

  test.each([
    ['0 ||| a b  ||| LM0= -9 TM0= -1 -2e-1 ||| -3.5 ||| 0-0 1-1', { LM0: -9, 'TM0.1': -1, 'TM0.2': -0.2, score: -3.5 }],
    ['0 ||| a b ||| d: 0 lm: -9 ||| -3.5 ||| 0-1=0-1', { d: 0, lm: -9, score: -3.5 }],
    ['\uFEFF0 ||| a b ||| 0-0 1-1 ||| F0= -7 ||| -3.5\r\n\r\n', { F0: -7, score: -3.5 }],
    ['0|||a b|||F0=-7', { F0: -7 }],
    ['0 ||| a b ||| -3.5', { score: -3.5 }],
    ['0 ||| a b |||  ||| 4', { score: 4 }],
    ['0 ||| a b', {}],
  ])('%j', async (line, features) => {
    expect(await read(line)).toEqual([{ source: 'x', candidates: [{ text: 'a b', origin: 'plain', features }] }]);
  });

  test.each([
    ['a b', /line 1: write INDEX/],
    ['0 ||| a ||| b ||| -1', /line 1: write INDEX/],
    ['1 ||| a\n2 ||| b', /line 2: the source has no sentence 2/],
    ['0 ||| a', /no line for sentence 1/],
  ])('%j is refused', (text, message) => expect(read(text, ['x', 'y'])).rejects.toThrow(message));
});

describe('tuning', () => {
  /** Each candidate is its reference with some words spoilt. `hint` tells how many, and `noise` nothing. */
  function corpus(seed, sentences, plainErrors) {
    const random = new Random(seed);
    const words = Array.from({ length: sentences }, () => Array.from({ length: 12 }, () => `w${random.below(50)}`));
    const lists = words.map((own) => ({
      source: 'x',
      candidates: [plainErrors, 1, 2, 3, 4, 5].map((errors) => {
        const spoilt = random.shuffle([...own.keys()]).slice(0, errors);
        const text = own.map((word, i) => (spoilt.includes(i) ? `z${random.below(999)}` : word)).join(' ');
        return { text, features: { hint: 0.01 * (0.3 * random.normal() - errors), noise: 50 * random.normal() } };
      }),
    }));
    return { lists, references: [words.map((own) => own.join(' '))] };
  }
  const scoreOf = (choices, { references }) => corpusBleu(texts(choices), references).score;
  const by = { weights: { noise: 1 } };

  test('finds the feature that helps, whatever its scale, and nears the oracle on unseen sentences', async () => {
    const [dev, unseen] = [corpus(1, 60, 4), corpus(2, 100, 4)];
    const tuned = await tune(dev.lists, dev.references, { by });
    const best = scoreOf(oracle(unseen.lists, unseen.references), unseen);
    expect(scoreOf(await rerank(unseen.lists, { by }), unseen)).toBeLessThan(best - 20);
    expect(scoreOf(await rerank(unseen.lists, { by: tuned }), unseen)).toBeGreaterThan(best - 2);
    expect(await tune(dev.lists, dev.references, { by })).toEqual(tuned);
  });

  test.each([0, 2, 3])('the margin is the best of all, with %i errors in the plain translation', async (errors) => {
    const dev = corpus(errors, 30, errors);
    const tuned = await tune(dev.lists, dev.references, { by, marginOnly: true });
    expect(tuned.weights).toEqual(by.weights);
    const leads = (await rerank(dev.lists, { by })).map(
      ({ candidates, chosen }) => candidates[chosen].total - candidates[0].total,
    );
    const scores = await Promise.all(
      [0, ...leads].map(async (margin) => scoreOf(await rerank(dev.lists, { by, margin }), dev)),
    );
    expect(scoreOf(await rerank(dev.lists, { by: tuned }), dev)).toBe(Math.max(...scores));
  });

  test('the line search is as good as any step, and its step gives its score', async () => {
    const small = fc.integer({ min: -3, max: 3 });
    const sentence = fc.array(fc.tuple(small, small, fc.nat(9)), { minLength: 1, maxLength: 5 });
    const property = fc.property(fc.array(sentence, { minLength: 1, maxLength: 6 }), (sentences) => {
      const examples = sentences.map((own) => ({
        features: own.map(([a, b]) => [a, b]),
        statistics: own.map(([, , gain]) => [gain]),
      }));
      const at = (step) =>
        sentences.reduce(
          (sum, own) => sum + own.reduce((a, b) => (b[0] + step * b[1] > a[0] + step * a[1] ? b : a))[2],
          0,
        );
      const { step, score } = lineSearch({ value: ([sum]) => sum }, examples, [1, 0], [0, 1]);
      expect(at(step)).toBe(score);
      expect(Math.max(...Array.from({ length: 900 }, (_, i) => at(i / 61 - 7.001)))).toBe(score);
    });
    await fc.assert(property, { seed: 1, numRuns: 60 });
  });

  test('the metric may be chosen, and transposed references are refused', async () => {
    const lists = [
      {
        source: 'x',
        candidates: [{ text: 'a b c d zzzzzzzzzz' }, { text: 'a b x d translations', features: { f: 1 } }],
      },
    ];
    const options = (metric) => ({ metric, by: { weights: { f: 1 } }, marginOnly: true });
    const margins = [bleu(), chrf()].map(
      async (metric) => (await tune(lists, [['a b c d translation']], options(metric))).margin,
    );
    expect(await Promise.all(margins)).toEqual([2, 0]);
    await expect(tune(lists, [['a', 'b']])).rejects.toThrow(/references do not match/);
  });
});
