import { Random } from '@honyaku/common';
import { WIDEST } from './chart.js';
import { spansOf } from './distances.js';
import { FEATURES, Rules, TABLE_SIZE } from './rules.js';

/** One side of a synchronous tree. */
export interface Bracketed {
  words: string[];
  heights: number[];
}

// The parser also parses the sentences that it learned from, and must not know them by heart: the encoder would come to
// rely on trees that are better than any it gets afterwards. So it sees each once, learns slowly, and has no rare words.
const LEAST_COUNT = 20;
const RATE = 0.1;

function frequentWords(size: number, treeAt: (index: number) => Bracketed): string[] {
  const counts = new Map<string, number>();
  for (let index = 0; index < size; index++)
    for (const word of treeAt(index).words) counts.set(word, (counts.get(word) ?? 0) + 1);
  return [...counts].filter(([, count]) => count >= LEAST_COUNT).map(([word]) => word);
}

/** Weights the rules by logistic regression with AdaGrad, over every span of `size` trees that the parser could build. */
export function estimateRules(size: number, treeAt: (index: number) => Bracketed): Rules {
  const rules = new Rules(frequentWords(size, treeAt));
  const { slots, weights } = rules;
  const squares = new Float32Array(TABLE_SIZE).fill(1);
  for (const index of new Random('grammar').shuffle([...Array(size).keys()])) {
    const { words, heights } = treeAt(index);
    const { length } = words;
    const symbols = rules.encode(words);
    const constituents = new Set(spansOf(heights).map(([start, end]) => end * length + start));
    for (let start = 0; start < length; start++) {
      // The whole sentence is in every tree.
      const furthest = start === 0 ? length - 1 : Math.min(start + WIDEST, length);
      for (let end = start + 2; end <= furthest; end++) {
        const error = Number(constituents.has(end * length + start)) - rules.score(symbols, start, end);
        for (let i = 0; i < FEATURES; i++)
          weights[slots[i]] += (RATE * error) / Math.sqrt((squares[slots[i]] += error * error));
      }
    }
  }
  return rules;
}
