import { Random } from '@honyaku/common';
import { depthsOf, generateDialogues } from '@honyaku/corpus';
import { describe, expect, test } from 'vitest';
import { tokenizer } from '../../core-transformer/test/support.js';
import { pieceHeads, piecesOfWords } from '../src/attention/pieces.js';
import { bestTree } from '../src/trees/best-tree.js';
import { treeFrom } from '../src/trees/word-arcs.js';

/** From pieces and words that are parted by `|`, and heads that count from 1. */
function headsOf(pieces, words, heads, margin = '') {
  const spansOf = (parted, end = 0) => parted.split('|').map((part) => [end, (end += part.length)]);
  const text = margin + pieces.replaceAll('|', '');
  const tree = spansOf(words, margin.length).map(([start, end], i) => ({
    start: start + Number(text[start] === ' '),
    end,
    head: heads[i] === null ? null : heads[i] - 1,
  }));
  return pieceHeads(piecesOfWords({ encodeWithOffsets: () => ({ offsets: spansOf(pieces) }) }, text, tree), tree);
}

describe("a word's head is carried to its pieces", () => {
  test.each([
    ['within words', 'cat|s| cha|se| fire|flies', 'cats| chase| fireflies', [2, 0, 2], [1, 2, 3, 3, 5, 2]],
    ['with a space that is a piece', '|a| |b', 'a| b', [2, 0], [1, 2, 3, 3]],
    ['with a piece of two words', '猫が|魚を|食べ|た。', '猫|が|魚|を|食べ|た|。', [5, 1, 5, 3, 0, 5, 5], [2, 2, 2, 2]],
    ['with a piece that straddles two', '猫|が走|る', '猫|が|走る', [3, 1, 0], [1, 2, 2]],
    ['with a head that is not known', 'a| b|c| d', 'a| bc| d', [3, null, 0], [3, 2, null, 3]],
  ])('%s', (_, pieces, words, heads, expected) => {
    expect(headsOf(pieces, words, heads)).toEqual(expected);
    expect(headsOf(pieces, words, heads, '  ')).toEqual(expected);
  });

  test('and makes a tree of them, which gives the words theirs back', () => {
    for (const record of generateDialogues({ dialogues: 30, seed: 9 })) {
      for (const side of ['source', 'target']) {
        const words = record.fields[`${side}Tree`];
        const heads = pieceHeads(piecesOfWords(tokenizer, record[side], words), words);
        expect(heads).toHaveLength(tokenizer.encode(record[side]).length);
        expect(heads.filter((head, piece) => head === piece)).toHaveLength(1);
        expect(depthsOf(heads.map((head, piece) => (head === piece ? -1 : head)))).toBeDefined();

        const cuts = words.map(({ end }) => end);
        const byWords = { encodeWithOffsets: (text) => tokenizer.encodeWithOffsets(text, cuts) };
        const pieces = piecesOfWords(byWords, record[side], words);
        const weights = pieceHeads(pieces, words).map((head) => new Float32Array(pieces.count).fill(1, head, head + 1));
        expect(treeFrom(weights, pieces, record[side], words)).toEqual(
          words.map(({ text, start, end, head }) => ({ text, start, end, head, weight: 1 })),
        );
      }
    }
  });
});

test('the best tree is the best of all trees with one root', () => {
  const random = new Random(1);
  const isTree = (heads) => heads.filter((head) => head < 0).length === 1 && depthsOf(heads) !== undefined;
  for (let size = 1; size <= 5; size++) {
    const trees = Array.from({ length: size ** size }, (_, code) =>
      Array.from({ length: size }, (_, word) => Math.floor(code / size ** word) % size).map((head, word) =>
        head === word ? -1 : head,
      ),
    ).filter(isTree);
    expect(trees).toHaveLength(size ** (size - 1));
    for (let round = 0; round < 60; round++) {
      // Whole numbers make ties.
      const scores = Array.from({ length: size }, () => Array.from({ length: size }, () => random.below(9)));
      const scoreOf = (heads) => heads.reduce((total, head, word) => total + scores[word][head < 0 ? word : head], 0);
      expect(bestTree(scores)).toSatisfy(isTree);
      expect(scoreOf(bestTree(scores))).toBe(Math.max(...trees.map(scoreOf)));
    }
  }
  expect(bestTree(Array.from({ length: 300 }, () => Array.from({ length: 300 }, () => random.normal())))).toSatisfy(
    isTree,
  );
});
