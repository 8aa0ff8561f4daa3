import * as fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { learnBpe } from '@honyaku/subword';
import { failure, piecesOf, seeded, trainingText, vocabularyOf } from './support.js';

const FIXED = 3 + 256;

/** Textbook BPE: counts every pair afresh. */
function countPairs(words: string[][]) {
  const counts = new Map<string, number>();
  for (const word of words) {
    for (let i = 1; i < word.length; i++) {
      const pair = `${word[i - 1]}+${word[i]}`;
      counts.set(pair, (counts.get(pair) ?? 0) + 1);
    }
  }
  return counts;
}

function applyMerge(word: string[], left: string, right: string) {
  const merged: string[] = [];
  for (let i = 0; i < word.length; i++) {
    merged.push(word[i] === left && word[i + 1] === right ? left + word[++i] : word[i]);
  }
  return merged;
}

describe('learnBpe', () => {
  it('always merges a commonest pair, as a full recount shows, until none occurs twice', async () => {
    // A tiny alphabet makes overlapping pairs, such as those of "aaaa" and "abab", common.
    const word = fc.string({ unit: fc.constantFrom('a', 'a', 'b', 'é'), minLength: 1, maxLength: 14, size: 'max' });
    const property = fc.property(fc.array(word, { maxLength: 30, size: 'max' }), (texts) => {
      const tokenizer = learnBpe(texts, { size: 10_000 });
      let words = texts.map((text) => [' ', ...text]);
      for (const [left, right] of JSON.parse(tokenizer.serialize()).model.merges) {
        const counts = countPairs(words);
        expect(counts.get(`${left}+${right}`)).toBe(Math.max(2, ...counts.values()));
        words = words.map((symbols) => applyMerge(symbols, left, right));
      }
      expect(Math.max(0, ...countPairs(words).values())).toBeLessThan(2);
      expect(texts.map((text) => piecesOf(tokenizer, text))).toEqual(words);
    });
    await fc.assert(property, seeded);
  });

  it('fills the size exactly, with distinct pieces', () => {
    for (let size = FIXED + 1; size < FIXED + 120; size += 7) {
      const pieces = vocabularyOf(learnBpe(trainingText, { size }));
      expect([pieces.length, new Set(pieces).size]).toEqual([size, size]);
    }
  });

  it('writes the same file whatever the order of the lines, from any iterable', () => {
    const reversed = trainingText.toReversed().values();
    expect(learnBpe(reversed, { size: 350 }).serialize()).toBe(learnBpe(trainingText, { size: 350 }).serialize());
  });

  describe('with many rare characters', () => {
    const rare = Array.from({ length: 500 }, (_, i) => String.fromCodePoint(0x5000 + i));
    const texts = [...rare, ...Array(50).fill('common words')];

    it('leaves them to bytes before it gives up common words', () => {
      const tokenizer = learnBpe(texts, { size: FIXED + 100 });
      expect(piecesOf(tokenizer, 'common words')).toEqual([' common', ' words']);
      expect(piecesOf(tokenizer, rare[499])).toEqual([' ', '<0xE5>', '<0x87>', '<0xB3>']);
    });

    it('keeps them all when there is room', () => {
      expect(vocabularyOf(learnBpe(texts, { size: 2000 }))).toEqual(expect.arrayContaining(rare));
    });
  });

  it('learns no piece across a boundary', () => {
    const tokenizer = learnBpe(Array(5).fill('猫が来た'), { size: 400, boundaries: () => [1, 2] });
    expect(piecesOf(tokenizer, '猫が来た')).toEqual([' 猫', 'が', '来た']);
  });

  it.each([0, FIXED, 300.5, NaN])('refuses the size %d', (size) => {
    expect(() => learnBpe(['a'], { size })).toThrow(failure('option', /alone take 259; give a whole number above/));
  });
});
