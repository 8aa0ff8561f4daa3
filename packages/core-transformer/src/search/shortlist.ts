import { KEYS_MULTIPLE, roundUp } from './padding.js';
import type { SearchVocabulary } from './search.js';

/** How many of the commonest tokens every sentence may use. A whole list must be padded as keys are. */
export const commonCount = (size: number) => roundUp(Math.min(size / 2, Math.max(1000, size / 16)), KEYS_MULTIPLE);
/** How many tokens of its own a sentence gets for each of its source's. */
export const PER_SOURCE_TOKEN = 8;
const LEAST_OWN = 64;

/** What a corpus says of one direction, in token ids. */
export interface Lexicon {
  /** Output tokens, commonest first. */
  frequent: number[];
  /** For each input token, output tokens that it suggests, and how strongly. */
  suggestions: Map<number, [token: number, weight: number][]>;
}

/** A lexicon made ready for search. */
export interface Shortlist {
  common: Int32Array;
  /** All other tokens that search may produce, commonest first. */
  others: Int32Array;
  /** Of `others` alone. */
  suggestions: Lexicon['suggestions'];
  vocabularySize: number;
}

export function prepareShortlist(
  { frequent, suggestions }: Lexicon,
  { eosId, banned }: SearchVocabulary,
  vocabularySize: number,
): Shortlist {
  const ranked = [...new Set([eosId, ...frequent, ...Array(vocabularySize).keys()])].filter(
    (id) => id < vocabularySize && !banned.has(id),
  );
  const others = new Set(ranked.slice(commonCount(ranked.length)));
  return {
    common: Int32Array.from(ranked.slice(0, commonCount(ranked.length))),
    others: Int32Array.from(others),
    suggestions: new Map([...suggestions].map(([id, each]) => [id, each.filter(([token]) => others.has(token))])),
    vocabularySize,
  };
}

/** Chooses each sentence's tokens from its own text alone, so that its neighbours change nothing. */
export class ListMaker {
  /** By token. It is all zeros between sentences. */
  private readonly weights: Float64Array;

  constructor(private readonly shortlist: Shortlist) {
    this.weights = new Float64Array(shortlist.vocabularySize);
  }

  /** The common tokens, then the sentence's own. */
  listFor(ids: number[]): Int32Array {
    const { weights } = this;
    const { common, others, suggestions } = this.shortlist;
    const own = Math.min(Math.max(PER_SOURCE_TOKEN * ids.length, LEAST_OWN), others.length);
    const suggested: number[] = [];
    for (const id of ids) {
      for (const [token, weight] of suggestions.get(id) ?? []) {
        if (weights[token] === 0) suggested.push(token);
        weights[token] += weight;
      }
    }
    const list = new Int32Array(common.length + own);
    const best = suggested.length > own ? suggested.sort((a, b) => weights[b] - weights[a]).slice(0, own) : suggested;
    list.set(common);
    list.set(best, common.length);
    for (let filled = common.length + best.length, next = 0; filled < list.length; next++) {
      if (weights[others[next]] === 0) list[filled++] = others[next];
    }
    for (const token of suggested) weights[token] = 0;
    return list;
  }
}
