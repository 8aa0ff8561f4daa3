import { HonyakuError } from '@honyaku/common';

/** A word, or the id of a subword. */
export type Token = string | number;

export interface TokenPair<T extends Token = Token> {
  source: ArrayLike<T>;
  target: ArrayLike<T>;
}

/** The most tokens on one side of a pair. Time and memory grow with the product of the two lengths. */
export const MAX_ALIGNED_TOKENS = 2000;

/** The index of every token that training did not see. */
const UNKNOWN = 0;

export function checkPair(pair: TokenPair, name: string): void {
  for (const side of ['source', 'target'] as const) {
    const tokens = pair[side];
    // A string is array-like, and would be aligned letter by letter.
    if (typeof tokens !== 'object' || typeof tokens?.length !== 'number') {
      throw new HonyakuError('input', `${name}: its ${side} is not an array; split it into words or subword ids.`);
    }
    if (tokens.length > MAX_ALIGNED_TOKENS) {
      throw new HonyakuError(
        'input',
        `${name}: its ${side} has ${tokens.length} tokens, and the aligner takes ${MAX_ALIGNED_TOKENS}; split it into sentences or leave it out.`,
      );
    }
  }
}

/** Numbers one side's tokens from 1. */
export class Vocabulary<T extends Token> {
  private readonly indices = new Map<T, number>();
  private readonly tokens: T[] = [];

  /** With the unknown token. */
  get size(): number {
    return this.tokens.length + 1;
  }

  add(token: T): number {
    const known = this.indices.get(token);
    if (known !== undefined) return known;
    this.indices.set(token, this.tokens.push(token));
    return this.tokens.length;
  }

  indexOf(token: T): number {
    return this.indices.get(token) ?? UNKNOWN;
  }

  token(index: number): T {
    return this.tokens[index - 1];
  }

  encode(tokens: ArrayLike<T>): Int32Array {
    const indices = new Int32Array(tokens.length);
    for (let i = 0; i < tokens.length; i++) indices[i] = this.indexOf(tokens[i]);
    return indices;
  }
}

/** One side of a corpus as indices, end to end in one array. */
export class Sentences<T extends Token = Token> {
  readonly vocabulary = new Vocabulary<T>();
  /** Sentence `n` runs from `starts[n]` to `starts[n + 1]`. */
  readonly starts = [0];
  words = new Int32Array(1024);

  get count(): number {
    return this.starts.length - 1;
  }

  add(tokens: ArrayLike<T>): void {
    const start = this.starts[this.count];
    if (start + tokens.length > this.words.length) {
      const grown = new Int32Array(2 * (start + tokens.length));
      grown.set(this.words);
      this.words = grown;
    }
    for (let i = 0; i < tokens.length; i++) this.words[start + i] = this.vocabulary.add(tokens[i]);
    this.starts.push(start + tokens.length);
  }

  at(n: number): Int32Array {
    return this.words.subarray(this.starts[n], this.starts[n + 1]);
  }

  /** Each word's share of the text. The unknown word counts once, so that nothing is impossible. */
  frequencies(): Float64Array {
    const counts = new Float64Array(this.vocabulary.size);
    for (let i = 0, end = this.starts[this.count]; i < end; i++) counts[this.words[i]]++;
    counts[UNKNOWN] = 1;
    return counts.map((count) => count / (this.starts[this.count] + 1));
  }
}
