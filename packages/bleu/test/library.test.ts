import {
  bleu,
  chrf,
  corpusBleu,
  corpusChrf,
  corpusRibes,
  corpusScore,
  corpusTer,
  loadTokenizer,
  ribes,
  scoreMatrix,
  sentenceBleu,
  sentenceChrf,
  sentenceRibes,
  sentenceScore,
  sentenceStatistics,
  sentenceTer,
  suitableTokenizer,
  ter,
  toStreams,
} from '@honyaku/bleu';
import { Random } from '@honyaku/common';
import { describe, expect, it, vi } from 'vitest';
import { fixed } from '../src/python-text.js';
import { awkwardTestSet } from './support.js';

const allMetrics = [bleu(), chrf({ wordOrder: 2 }), ter(), ribes()];
const japanese = ['猫がマットの上に座った。', '今日は天気がいいですね。'];

describe('scores', () => {
  it('match sums done on paper', () => {
    const result = corpusBleu(['the cat sat on a mat'], [['the cat sat on the red mat']]);
    expect(result).toMatchObject({
      matches: [5, 3, 2, 1],
      ngrams: [6, 5, 4, 3],
      hypothesisLength: 6,
      referenceLength: 7,
    });
    expect(result.score).toBeCloseTo(100 * Math.exp(1 - 7 / 6) * (30 / 360) ** 0.25, 10);
    expect(result.signature).toMatch(
      /^nrefs:1\|case:mixed\|eff:no\|tok:13a\|smooth:exp\|version:honyaku-\d+\.\d+\.\d+$/,
    );
    expect(sentenceChrf('ab', ['abc'], { charOrder: 1, beta: 1 }).score).toBeCloseTo(80, 10);
    expect(sentenceTer('c d a b x', ['a b c d'])).toMatchObject({ edits: 2, referenceLength: 4, score: 50 });
  });

  it('use the effective order for a sentence, but not for a corpus', () => {
    expect(sentenceBleu('good morning', ['good morning']).score).toBeCloseTo(100, 10);
    expect(corpusBleu(['good morning'], [['good morning']]).score).toBe(0);
  });

  it("take the caller's tokeniser, and say so", () => {
    const result = corpusBleu(['a/b/c/d'], [['A/B/C/D']], { tokenize: (line) => line.split('/'), lowercase: true });
    expect(result).toMatchObject({ matches: [4, 3, 2, 1], signature: expect.stringContaining('tok:custom') });
  });

  it("split at Python's white space, not JavaScript's", async () => {
    const tokenize = await loadTokenizer('none');
    expect(tokenize('a\x1cb\x1dc\x1ed\x1fe\x85f\ufeffg')).toEqual(['a', 'b', 'c', 'd', 'e', 'f\ufeffg']);
  });

  it('round exact ties to even, as Python does', () => {
    const cases = [
      [6.25, 1],
      [6.75, 1],
      [0.5, 0],
      [1.5, 0],
      [0.15, 1],
      [12.125, 2],
      [99.5, 0],
    ];
    expect(cases.map(([value, digits]) => fixed(value, digits))).toEqual([
      '6.2',
      '6.8',
      '0',
      '2',
      '0.1',
      '12.12',
      '100',
    ]);
  });
});

describe.each(allMetrics)('statistics of $name', (metric) => {
  const { hypotheses, references } = awkwardTestSet(3, 12, 2);

  it('add up, sentence by sentence, to the corpus score', () => {
    const totals = metric.columns.map(() => 0);
    hypotheses.forEach((line, i) => {
      sentenceStatistics(
        metric,
        line,
        references.map((stream) => stream[i]),
      ).forEach((count, c) => (totals[c] += count));
    });
    expect(corpusScore(metric, hypotheses, references, { onWarning() {} })).toMatchObject(metric.result(totals));
  });

  it('give an MBR matrix of sentence scores', () => {
    const expected = hypotheses.map((line) => references[0].map((other) => sentenceScore(metric, line, [other]).score));
    expect(scoreMatrix(metric, hypotheses, references[0])).toEqual(expected);
  });
});

describe('mistakes', () => {
  it.each([corpusBleu, corpusChrf, corpusTer, corpusRibes])(
    'transposed references are an error, not 100 (%#)',
    (score) => {
      const bySentence = [['a b c d'], ['something else']];
      expect(() => score(['a b c d', 'x y z'], bySentence)).toThrow(/look transposed.*toStreams/);
      expect(score(['a b c d', 'x y z'], toStreams(bySentence))).toEqual(
        score(['a b c d', 'x y z'], [bySentence.flat()]),
      );
    },
  );

  it.each<[() => unknown, RegExp]>([
    [() => corpusBleu(['a'], [['a'], ['b', 'c']]), /differ in length \(stream 2 has length 2 and the hypotheses 1\)/],
    [() => corpusBleu(['a'], [['a', 'b']]), /look transposed/],
    [() => corpusBleu(['a'], ['a'] as any), /array of streams/],
    [() => corpusBleu(['a'], []), /array of streams/],
    [() => corpusBleu([], [[]]), /no hypotheses/],
    [() => corpusBleu('a' as any, [['a']]), /array of strings/],
    [() => corpusBleu([['a']] as any, [['a']]), /Hypothesis 1 is not a string/],
    [() => corpusBleu(['a', 'b'], [['a', null]]), /Line 2: There is no reference/],
    [() => sentenceBleu('a', 'a' as any), /must be an array/],
    [() => sentenceBleu('a', [['a']] as any), /not a string/],
    [() => bleu({ tokenize: 'spm' as any }), /no tokeniser "spm"; choose from 13a/],
    [() => bleu({ smoothMethod: 'laplace' as any }), /no smoothing method "laplace"/],
    [() => bleu({ maxOrder: 0 }), /order must be a whole number from 1/],
    [() => chrf({ charOrder: 0 }), /character order must be/],
    [() => ribes({ alpha: NaN }), /alpha must be/],
  ])('names its cause (%#)', (call, message) => {
    expect(call).toThrow(expect.objectContaining({ name: 'HonyakuError', message: expect.stringMatching(message) }));
  });
});

describe('the choice of tokeniser', () => {
  it.each([
    [['hello'], 'ja', 'ja-mecab'],
    [['hello'], 'jpn_Jpan', 'ja-mecab'],
    [japanese, 'zh-TW', 'zh'],
    [japanese, undefined, 'ja-mecab'],
    [japanese, 'en', 'ja-mecab'],
    [['猫坐在垫子上。'], undefined, 'zh'],
    [['แมวนั่งอยู่บนเสื่อ'], undefined, 'char'],
    [['The word 猫 means a cat.'], 'jav', '13a'],
    [[], undefined, '13a'],
  ])('for %j in %s is %s', (references, language, expected) => {
    expect(suitableTokenizer(references, language)).toBe(expected);
  });

  it('is called out when unspaced Japanese meets 13a or plain TER', async () => {
    const onWarning = vi.fn();
    corpusBleu(japanese, [japanese], { tokenize: await loadTokenizer('ja-mecab'), onWarning });
    corpusBleu(['猫 が 座っ た 。'], [['猫 が 座っ た 。']], { onWarning });
    corpusTer(japanese, [japanese], { normalized: true, asianSupport: true, onWarning });
    expect(onWarning).not.toHaveBeenCalled();
    corpusBleu(japanese, [japanese], { onWarning });
    corpusTer(japanese, [japanese], { onWarning });
    expect(onWarning.mock.calls.flat()).toEqual([
      expect.stringMatching(/unspaced Japanese.*ja-mecab/),
      expect.stringMatching(/TER means little/),
    ]);
  });
});

describe('one very long line', () => {
  const length = 50_000;
  const distinct = Array.from({ length }, (_, i) => `w${i}`);
  const random = new Random(1);
  const coinTosses = () => Array.from({ length }, () => random.pick('ab')).join(' ');

  it('is scored by TER', () => {
    const swapped = distinct.with(100, 'w101').with(101, 'w100').with(40_000, 'other');
    expect(sentenceTer(swapped.join(' '), [distinct.join(' ')]).edits).toBe(2);
    expect(sentenceTer('a '.repeat(length), ['a a b']).edits).toBe(length - 2);
    expect(sentenceTer(coinTosses(), [coinTosses()]).score).toBeLessThan(50);
  });

  it('is scored by RIBES', () => {
    expect(sentenceRibes(distinct.toReversed().join(' '), [distinct.join(' ')]).score).toBe(0);
    // Only the first and the last word have a context that is unique: the whole line.
    expect(sentenceRibes('a '.repeat(length), ['a '.repeat(length)]).score).toBeCloseTo(100 * (2 / length) ** 0.25, 10);
  });

  it('is tokenised up to the limit, and refused past it', () => {
    for (const unit of ['--', '1,']) {
      expect(corpusBleu([`${unit.repeat(999_000)}1`], [['a']]).hypothesisLength).toBe(1);
      expect(() => corpusBleu([unit.repeat(1_000_001)], [['a']])).toThrow(/Line 1: .* more than 2000000 characters/);
    }
  });

  it.each([corpusTer, corpusRibes])('is refused past the limit (%#)', (score) => {
    expect(() => score(['a', 'a '.repeat(200_001)], [['a', 'a']])).toThrow(/Line 2: .* at most 200000 words a line/);
  });
});
