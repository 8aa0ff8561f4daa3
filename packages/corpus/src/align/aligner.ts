import { HonyakuError } from '@honyaku/common';
import type { Link } from './links.js';
import type { AlignmentModel } from './model.js';
import { checkPair, Sentences, type Token, type TokenPair, type Vocabulary } from './sentences.js';
import { settings } from './settings.js';
import { symmetrize, type Symmetrization } from './symmetrize.js';
import { trainModel } from './train.js';

export interface AlignerOptions {
  /** Passes over the corpus. */
  iterations?: number;
}

export interface TokenTranslation<T extends Token> {
  token: T;
  /** Its share of the source token's links. */
  probability: number;
}

/** For each step of `own`, the position that it most likely translates, or -1. `other` is laid out the other way. */
function bestPositions(own: Float64Array, other: Float64Array, steps: number, positions: number): number[] {
  const found = [];
  const share = settings.ownShare;
  for (let step = 0; step < steps; step++) {
    let best = -1;
    let bestChance = settings.leastLinked;
    for (let position = 0; position < positions; position++) {
      const chance = share * own[step * positions + position] + (1 - share) * other[position * steps + step];
      if (chance > bestChance) {
        best = position;
        bestChance = chance;
      }
    }
    found.push(best);
  }
  return found;
}

/** A trained word aligner. It takes any pair, whether or not training saw it or its tokens. */
export class Aligner<T extends Token = Token> {
  constructor(
    private readonly model: AlignmentModel,
    private readonly source: Vocabulary<T>,
    private readonly target: Vocabulary<T>,
  ) {}

  /** In order of position. `forward` gives each target token at most one link, and `reverse` each source token. */
  align(pair: TokenPair<T>, method?: Symmetrization): Link[] {
    const [sources, targets] = this.infer(pair);
    const { forward, reverse } = this.model;
    const forwardLinks = bestPositions(forward.cells, reverse.cells, targets, sources).map((i, j): Link => [i, j]);
    const reverseLinks = bestPositions(reverse.cells, forward.cells, sources, targets).map((j, i): Link => [i, j]);
    const isLink = (link: Link) => link[0] >= 0 && link[1] >= 0;
    return symmetrize(forwardLinks.filter(isLink), reverseLinks.filter(isLink), method);
  }

  /** From 0 to 1, whatever the length: higher is more likely a translation. */
  score(pair: TokenPair<T>): number {
    const [sources, targets] = this.infer(pair);
    let agreed = 0;
    for (let i = 0; i < sources; i++) {
      for (let j = 0; j < targets; j++) {
        agreed += this.model.reverse.cells[i * targets + j] * this.model.forward.cells[j * sources + i];
      }
    }
    return agreed && (2 * agreed) / (sources + targets);
  }

  /** The target tokens that a source token was linked to in training, likeliest first. */
  translations(token: T, limit = Infinity): TokenTranslation<T>[] {
    const { lexicon } = this.model;
    const word = this.source.indexOf(token);
    return lexicon
      .linksOf(word)
      .sort((a, b) => b.count - a.count || a.target - b.target)
      .slice(0, limit)
      .map(({ target, count }) => ({
        token: this.target.token(target),
        probability: count / lexicon.sourceTotals[word],
      }));
  }

  private infer(pair: TokenPair<T>): [sources: number, targets: number] {
    checkPair(pair, 'The pair');
    this.model.infer(this.source.encode(pair.source), this.target.encode(pair.target));
    return [pair.source.length, pair.target.length];
  }
}

/** Learns from pairs of words or of subword ids, which it reads once. The same pairs give the same aligner. */
export function trainAligner<T extends Token>(
  pairs: Iterable<TokenPair<T>>,
  { iterations = 4 }: AlignerOptions = {},
): Aligner<T> {
  if (!Number.isInteger(iterations) || iterations < 1 || iterations > 100) {
    throw new HonyakuError(
      'option',
      `Cannot train an aligner for ${iterations} iterations; give a whole number from 1 to 100.`,
    );
  }
  const source = new Sentences<T>();
  const target = new Sentences<T>();
  let number = 0;
  for (const pair of pairs) {
    checkPair(pair, `Pair ${++number}`);
    if (pair.source.length === 0 || pair.target.length === 0) continue;
    source.add(pair.source);
    target.add(pair.target);
  }
  return new Aligner(trainModel(source, target, iterations), source.vocabulary, target.vocabulary);
}
