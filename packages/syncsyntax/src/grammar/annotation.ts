import { MAX_POSITIONS, type Plugin, type Side, type Tokenizers } from '@honyaku/core-transformer';
import { alignedTrees } from './aligned-trees.js';
import { pieceDistances } from './distances.js';
import { featureName } from './features.js';
import type { Grammar } from './grammar-files.js';
import { readsDistances, type DistanceSettings } from './options.js';
import { bySide, SIDES, type Sides } from '../sides.js';
import { wordEnds, wordsAt } from './words.js';

/** A training pair's distances, with a digit for each piece. A pair that has no tree has no `expected` ones. */
type Studied = Sides<{ given?: string; expected?: string }>;

const FIRST_DIGIT = '#'.charCodeAt(0);
const pack = (distances: number[]) => String.fromCharCode(...distances.map((distance) => FIRST_DIGIT + distance));

function unpack(digits: string): number[] {
  const distances = Array<number>(digits.length);
  for (let i = 0; i < digits.length; i++) distances[i] = digits.charCodeAt(i) - FIRST_DIGIT;
  return distances;
}

/** Gives examples their distances. Outside training they come from the parser, which sees the input alone. */
export function distanceAnnotation(settings: DistanceSettings, grammar: Grammar): Pick<Plugin, 'study' | 'annotate'> {
  const parses = readsDistances(settings);
  const splittings = bySide((side) => grammar[side].splitting);
  const piecesOf = (text: string, side: Side, tokenizers: Tokenizers) =>
    tokenizers[side].encodeWithOffsets(text).offsets;

  /** The distances of a text's pieces, by the grammar. */
  function parse(text: string, side: Side, pieces: [number, number][], ends = wordEnds(text, splittings[side])) {
    return pieceDistances(grammar[side].rules.parse(wordsAt(text, ends)), ends, pieces);
  }

  return {
    async *study(records, tokenizers, keep) {
      for await (const { record, tree } of alignedTrees(records, splittings, keep)) {
        yield bySide((side) => {
          const text = record[side].trim();
          const pieces = piecesOf(text, side, tokenizers);
          if (pieces.length >= MAX_POSITIONS) return {};
          const expected = tree ? pack(pieceDistances(tree[side].heights, tree[side].ends, pieces)) : undefined;
          if (!parses) return { expected };
          const aligned = settings.sourceTrees === 'alignments' ? expected : undefined;
          return { given: aligned ?? pack(parse(text, side, pieces, tree?.[side].ends)), expected };
        }) satisfies Studied;
      }
    },
    annotate({ features, sequences }, { sentence, input, tokenizers, studied }) {
      if (studied) {
        for (const side of SIDES) {
          const { given, expected } = (studied as Studied)[side];
          if (given) features[featureName('given', side)] = unpack(given);
          if (expected) features[featureName('expected', side)] = unpack(expected);
        }
      } else if (parses && sequences[input].length < MAX_POSITIONS) {
        // A longer text is refused when it is batched.
        const text = sentence.source.trim();
        features[featureName('given', input)] = parse(text, input, piecesOf(text, input, tokenizers));
      }
    },
  };
}
