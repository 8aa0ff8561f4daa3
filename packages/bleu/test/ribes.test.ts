import { corpusRibes, loadTokenizer, sentenceRibes } from '@honyaku/bleu';
import * as fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { askOracle, hasData, hasPython } from '../../../tools/test-support.js';
import { wmt } from './support.js';

const score = (hypothesis: string, ...references: string[]) =>
  sentenceRibes(hypothesis, references, { tokenize: 'none' }).score;
const withPython = hasPython();

function expectSameAsNltk(pairs: string[][][], variant: 'stock' | 'asDefined') {
  const answers = askOracle<Record<string, number>[]>('nltk_ribes.py', pairs);
  pairs.forEach(([hypothesis, reference], i) => {
    expect(score(hypothesis.join(' '), reference.join(' ')), JSON.stringify(pairs[i])).toBeCloseTo(
      100 * answers[i][variant],
      10,
    );
  });
}

describe('RIBES', () => {
  it('is the share of word pairs in order, lowered for extra and for missing words', () => {
    expect(score('c b a d', 'a b c d')).toBeCloseTo(50);
    expect(score('a b x y', 'a b')).toBeCloseTo(100 * 0.5 ** 0.25);
    expect(score('a b', 'a b c d')).toBeCloseTo(100 * Math.exp(-1) ** 0.1);
    expect(sentenceRibes('a b x', ['a b c d e f'], { alpha: 1, beta: 2 }).score).toBeCloseTo(
      100 * (2 / 3) * Math.exp(-2),
    );
  });

  it('places a repeated word by its left neighbour first', () => {
    // By the left, `a x b c` goes to 3 4 1 2, with two pairs in order; by the right, to 3 0 1 2, with three.
    expect(score('a x b c', 'x b c a x')).toBeCloseTo(100 * (2 / 6) * Math.exp(1 - 5 / 4) ** 0.1);
  });

  it('scores empty and one-word lines', () => {
    expect([score('', 'a'), score('a', ''), score('', ''), score('a', 'a'), score('a', 'a b')]).toEqual([
      0, 0, 0, 100, 0,
    ]);
  });

  it('takes the best reference, and the mean over sentences', () => {
    expect(score('a b c', 'c b a', 'a b c')).toBe(100);
    expect(corpusRibes(['a b c d e', 'A B'], [['e d c b a', 'a b']], { lowercase: true }).score).toBe(50);
  });

  it.runIf(withPython)('equals NLTK as it stands when no word repeats', async () => {
    const sentence = fc.uniqueArray(fc.constantFrom(...'abcdefghijkl'), { minLength: 2 });
    expectSameAsNltk(await fc.sample(fc.tuple(sentence, sentence), { seed: 1, numRuns: 1000 }), 'stock');
  });

  it.runIf(withPython)('equals mirrored NLTK on repetitive text', async () => {
    const sentence = fc.array(fc.constantFrom(...'aaabbcd'), { maxLength: 16, size: 'max' });
    expectSameAsNltk(await fc.sample(fc.tuple(sentence, sentence), { seed: 2, numRuns: 3000 }), 'asDefined');
  });

  it.runIf(withPython && hasData()).each([
    ['ja-en.hyp.NT5.en', 'ja-en.ref.A.en', '13a'],
    ['en-ja.hyp.NT5.ja', 'en-ja.ref.A.ja', 'ja-mecab'],
  ] as const)('equals mirrored NLTK on %s', async (system, reference, tokenizer) => {
    const tokenize = await loadTokenizer(tokenizer);
    const references = await wmt(reference);
    expectSameAsNltk(
      (await wmt(system)).map((line, i) => [tokenize(line), tokenize(references[i])]),
      'asDefined',
    );
  });
});
