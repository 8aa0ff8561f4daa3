import { HonyakuError } from '@honyaku/common';
import type { Link } from './links.js';
import type { AlignmentModel } from './model.js';
import { checkPair, Sentences, type Token, type TokenPair, type Vocabulary } from './sentences.js';
import { symmetrize, type Symmetrization } from './symmetrize.js';
import { trainModel } from './train.js';

export interface AlignerOptions {
  /** Passes over the corpus: 3 unless given. */
  iterations?: number;
}

export interface TokenTranslation<T extends Token> {
  token: T;
  /** Its share of the source token's links. */
  probability: number;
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
    const partners = this.model.partners(...this.encode(pair));
    const isLink = (link: Link) => link[0] >= 0 && link[1] >= 0;
    const forward = partners.target.map((source, target): Link => [source, target]).filter(isLink);
    const reverse = partners.source.map((target, source): Link => [source, target]).filter(isLink);
    return symmetrize(forward, reverse, method);
  }

  /** The share of the pair's tokens that have a well-attested link, from 0 to 1. A wrong translation scores low. */
  score(pair: TokenPair<T>): number {
    const { lexicon } = this.model;
    let linked = 0;
    this.model.countLinks(...this.encode(pair), {
      add(source, target, chance) {
        // Less one, or rare words in a training pair would vouch for themselves.
        const elsewhere = Math.max(0, lexicon.count(source, target) - 1);
        linked += (chance * elsewhere) / (elsewhere + 1);
      },
    });
    return linked && (2 * linked) / (pair.source.length + pair.target.length);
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

  private encode(pair: TokenPair<T>): [source: Int32Array, target: Int32Array] {
    checkPair(pair, 'The pair');
    return [this.source.encode(pair.source), this.target.encode(pair.target)];
  }
}

/** Learns from pairs of words or of subword ids, which it reads once. The same pairs give the same aligner. */
export function trainAligner<T extends Token>(
  pairs: Iterable<TokenPair<T>>,
  { iterations = 3 }: AlignerOptions = {},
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
