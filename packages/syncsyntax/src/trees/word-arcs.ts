import type { ParsedWord } from '@honyaku/corpus';
import type { Span, WordPieces } from '../attention/pieces.js';
import { bestTree } from './best-tree.js';

/** A word of a tree that the model found. */
export interface Arc extends ParsedWord {
  text: string;
  head: number;
  /** The attention that the word gave its head. It is absent for one that shares a piece, and so had no say. */
  weight?: number;
}

/** The words that end in one piece, which can show only one arc. */
export interface Unit {
  words: number[];
  /** The pieces that they take, from the end of the unit before. */
  first: number;
  last: number;
}

export function unitsOf({ first, last }: WordPieces): Unit[] {
  const units: Unit[] = [];
  last.forEach((piece, word) => {
    const before = units.at(-1);
    if (before?.last === piece) before.words.push(word);
    else units.push({ words: [word], first: Math.max(first[word], (before?.last ?? -1) + 1), last: piece });
  });
  return units;
}

/** From the weights between pieces to `[unit][unit]`. What a unit gives to itself is for its being the root. */
export function unitWeights(weights: Float32Array[], units: Unit[]): number[][] {
  return units.map(({ last: row }) =>
    units.map(({ first, last }) => weights[row].subarray(first, last + 1).reduce((total, next) => total + next, 0)),
  );
}

/** So that no arc is impossible. */
const LEAST_WEIGHT = 1e-30;

/** The likeliest tree over the words, given the weights between their pieces. */
export function treeFrom(weights: Float32Array[], pieces: WordPieces, text: string, spans: readonly Span[]): Arc[] {
  const texts = spans.map(({ start, end }) => text.slice(start, end));
  const units = unitsOf(pieces);
  const between = unitWeights(weights, units);
  const heads = bestTree(between.map((row) => row.map((weight) => Math.log(weight || LEAST_WEIGHT))));
  // Particles, endings and punctuation mostly follow the word that they depend on.
  const leaders = units.map(({ words }) => words.find((word) => /[\p{L}\p{N}]/u.test(texts[word])) ?? words[0]);
  return units.flatMap(({ words }, unit) =>
    words.map((word) => {
      const own = { text: texts[word], start: spans[word].start, end: spans[word].end };
      if (word !== leaders[unit]) return { ...own, head: leaders[unit] };
      const head = heads[unit];
      return { ...own, head: head < 0 ? -1 : leaders[head], weight: between[unit][head < 0 ? unit : head] };
    }),
  );
}
