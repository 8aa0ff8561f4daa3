import { Random } from '@honyaku/common';
import { describe, expect, test } from 'vitest';
import { binarise, joinNeighbours } from '../../src/grammar/binarise.js';
import { bestTree } from '../../src/grammar/chart.js';
import { decompose } from '../../src/grammar/decomposition.js';
import { heightsOf, pieceDistances, spansOf } from '../../src/grammar/distances.js';

const upTo = (count) => [...Array(count).keys()];
const nodesOf = (phrase) => [phrase, ...phrase.children.flatMap(nodesOf)];
const nameOf = ({ source, target }) => `${source[0] + 1}-${source[1]}/${target[0] + 1}-${target[1]}`;
const linksOf = (permutation) => permutation.map((rank, i) => [i, rank]);
const treeOf = (permutation) =>
  binarise(decompose(linksOf(permutation), { source: permutation.length, target: permutation.length }));

const permutations = (size) =>
  size === 0 ? [[]] : permutations(size - 1).flatMap((rest) => upTo(size).map((at) => rest.toSpliced(at, 0, size - 1)));

function randomAlignment(random) {
  const lengths = { source: 1 + random.below(8), target: 1 + random.below(8) };
  const all = upTo(lengths.source).flatMap((i) => upTo(lengths.target).map((j) => [i, j]));
  return { lengths, links: random.shuffle(all).slice(0, random.below(8)) };
}

/** By the definition: no link leaves the two spans, and all four edge words have links. */
function tightPairs({ links, lengths }) {
  const spans = (length) => upTo(length).flatMap((start) => upTo(length - start).map((n) => [start, start + n + 1]));
  const inside = (word, [start, end]) => start <= word && word < end;
  const isTight = ([start, end], side) => [start, end - 1].every((word) => links.some((link) => link[side] === word));
  return spans(lengths.source)
    .flatMap((source) => spans(lengths.target).map((target) => ({ source, target })))
    .filter(({ source, target }) => isTight(source, 0) && isTight(target, 1))
    .filter(({ source, target }) => links.every(([i, j]) => inside(i, source) === inside(j, target)));
}

describe('decomposition', () => {
  test('attaches unaligned words as high as it can', () => {
    const tree = decompose([[0, 0], [2, 2], [4, 1]], { source: 5, target: 3 }); // prettier-ignore
    expect(nodesOf(tree).map(nameOf)).toEqual(['1-5/1-3', '1-1/1-1', '3-5/2-3', '3-3/3-3', '5-5/2-2']);
  });

  test('has exactly the tight phrase pairs that no other overlaps from the left', () => {
    const random = new Random('decomposition');
    for (let trial = 0; trial < 400; trial++) {
      const alignment = randomAlignment(random);
      const { source, target } = alignment.lengths;
      const tight = tightPairs(alignment);
      const kept = tight.filter(({ source: [a, b] }) => !tight.some(({ source: [c, d] }) => c < a && a < d && d < b));
      const expected = new Set([...kept, { source: [0, source], target: [0, target] }].map(nameOf));
      const found = nodesOf(decompose(alignment.links, alignment.lengths));
      expect(found.map(nameOf).sort()).toEqual([...expected].sort());
    }
  });
});

describe('binarisation', () => {
  const bracket = (left, right, inverted) => (inverted ? `<${left} ${right}>` : `[${left} ${right}]`);
  const written = (ranks) => joinNeighbours(ranks, ranks, bracket).join(', ');

  test('gives the left-heavy tree, or leaves what cannot be joined', () => {
    expect(written([1, 3, 4, 2])).toBe('[1 <[3 4] 2>]');
    expect(written([1, 2, 3])).toBe('[[1 2] 3]');
    expect(written([2, 4, 1, 3])).toBe('2, 4, 1, 3');
  });

  test('succeeds for as many permutations as the Schröder numbers say, and so does the decomposition', () => {
    const counted = (isBinary) => upTo(7).map((size) => permutations(size + 1).filter(isBinary).length);
    const schroeder = [1, 2, 6, 22, 90, 394, 1806];
    expect(counted((ranks) => joinNeighbours(ranks, ranks, bracket).length === 1)).toEqual(schroeder);
    expect(counted((ranks) => nodesOf(treeOf(ranks)).every(({ children }) => children.length <= 2))).toEqual(schroeder);
  });

  test('splits a rule whose own words hold three phrases together', () => {
    // The second and fourth source words share the last target word.
    const flat = decompose([[0, 2], [1, 3], [2, 0], [3, 3], [4, 1]], { source: 5, target: 4 }); // prettier-ignore
    expect(flat.children.map(nameOf)).toEqual(['1-1/3-3', '3-3/1-1', '5-5/2-2']);
    expect(binarise(flat).children.map(nameOf)).toEqual(['1-1/3-3', '3-5/1-2']);
  });
});

describe('distances', () => {
  test('are the heights of the lowest common ancestors', () => {
    const tree = treeOf([0, 2, 3, 1]);
    expect([heightsOf(tree, 'source'), heightsOf(tree, 'target')]).toEqual([[3, 1, 2], [3, 2, 1]]); // prettier-ignore
    expect(spansOf([3, 1, 2]).map(String)).toEqual(['0,4', '1,4', '1,3']);
    expect(heightsOf(treeOf([1, 3, 0, 2]), 'source')).toEqual([1, 1, 1]);
  });

  test('keep every phrase of the synchronous tree, on both sides', () => {
    const random = new Random('distances');
    for (let trial = 0; trial < 400; trial++) {
      const { links, lengths } = randomAlignment(random);
      const tree = binarise(decompose(links, lengths));
      for (const side of ['source', 'target']) {
        const heights = heightsOf(tree, side);
        const spans = spansOf(heights);
        const phrases = nodesOf(tree).flatMap(({ [side]: [start, end] }) => (end - start > 1 ? `${start},${end}` : []));
        expect(spans.map(String)).toEqual(expect.arrayContaining(phrases));
        // No height is skipped: a node is just one above its tallest child.
        for (const [start, end] of spans) {
          const inside = new Set(heights.slice(start, end - 1));
          expect(inside.size).toBe(Math.max(...inside));
        }
      }
    }
  });

  test('go to the piece that ends each word', () => {
    const piecesEnding = (...ends) => ends.map((end) => [0, end]);
    // cat|s cha|se fire|flies
    expect(pieceDistances([2, 1], [4, 10, 20], piecesEnding(3, 4, 8, 10, 15, 20))).toEqual([0, 2, 0, 1, 0, 3]);
    // Three bytes of one character, and then a piece of two words.
    expect(pieceDistances([2, 1], [1, 2, 3], piecesEnding(1, 1, 1, 3))).toEqual([0, 0, 2, 3]);
    expect(pieceDistances([40], [1, 2], piecesEnding(1, 2))).toEqual([31, 31]);
    expect(pieceDistances([], [2], piecesEnding(2))).toEqual([1]);
  });
});

describe('the chart', () => {
  /** Every binary tree's constituents. */
  const allTrees = (start, end) =>
    end - start < 2
      ? [[]]
      : upTo(end - start - 1).flatMap((n) =>
          allTrees(start, start + n + 1).flatMap((left) =>
            allTrees(start + n + 1, end).map((right) => [[start, end], ...left, ...right]),
          ),
        );

  test.each([1, 3, 40])('finds the best tree among those with phrases of up to %i words', (widest) => {
    const random = new Random('chart', widest);
    for (let length = 0; length <= 8; length++) {
      const scores = upTo(length).map(() => upTo(length + 1).map(() => random.normal()));
      const total = (spans) => spans.reduce((sum, [start, end]) => sum + scores[start][end], 0);
      const allowed = allTrees(0, length).filter((spans) => spans.every(([a, b]) => a === 0 || b - a <= widest));
      const best = allowed.reduce((a, b) => (total(b) > total(a) ? b : a));
      expect(spansOf(bestTree(length, (start, end) => scores[start][end], widest))).toEqual(best);
    }
  });

  test('scores a number of spans that is linear in the length', () => {
    let scored = 0;
    expect(bestTree(20_000, () => ++scored * 0, 5)).toEqual(upTo(19_999).map((gap) => gap + 1));
    expect(scored).toBeLessThanOrEqual(5 * 20_000);
  });
});
