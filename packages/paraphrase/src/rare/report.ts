import type { RareWordRewriter, Rewriting } from './rewriter.js';

const EXAMPLES = 10;

export interface RareWordsReport {
  /** How many words are not rare, and how many the corpus has. */
  vocabulary: { kept: number; all: number };
  /** The table's entries that can apply to the corpus. */
  entries: number;
  sentences: { all: number; changed: number };
  before: RareCounts;
  after: RareCounts;
  /** The commonest replacements. */
  examples: { from: string; to: string; count: number }[];
}

interface RareCounts {
  tokens: number;
  rareTokens: number;
  /** Different rare words. */
  rareWords: number;
}

/** Adds up what a rewriter did to each sentence. */
export class RareWordsTally {
  private readonly sentences = { all: 0, changed: 0 };
  private readonly sides = {
    before: { tokens: 0, rareTokens: 0, rare: new Set<number>() },
    after: { tokens: 0, rareTokens: 0, rare: new Set<number>() },
  };
  private readonly changes = new Map<string, RareWordsReport['examples'][number]>();

  constructor(private readonly rewriter: RareWordRewriter) {}

  add(rewriting: Rewriting): void {
    this.sentences.all++;
    if (rewriting.changes.length > 0) this.sentences.changed++;
    for (const side of ['before', 'after'] as const) {
      const rare = rewriting[side].filter(this.rewriter.lexicon.isRare);
      this.sides[side].tokens += rewriting[side].length;
      this.sides[side].rareTokens += rare.length;
      for (const word of rare) this.sides[side].rare.add(word);
    }
    for (const { from, to } of rewriting.changes)
      this.changes.getOrInsertComputed(`${from}\n${to}`, () => structuredClone({ from, to, count: 0 })).count++;
  }

  report(): RareWordsReport {
    const { lexicon, entries } = this.rewriter;
    const countsOf = ({ rare, ...rest }: typeof this.sides.before) => ({ ...rest, rareWords: rare.size });
    return {
      vocabulary: { kept: lexicon.kept, all: lexicon.size },
      entries,
      sentences: { ...this.sentences },
      before: countsOf(this.sides.before),
      after: countsOf(this.sides.after),
      examples: [...this.changes.values()].sort((a, b) => b.count - a.count).slice(0, EXAMPLES),
    };
  }
}

export function describeRareWords({
  vocabulary,
  entries,
  sentences,
  before,
  after,
  examples,
}: RareWordsReport): string {
  const n = (count: number) => count.toLocaleString('en');
  const line = ({ tokens, rareTokens, rareWords }: RareCounts) =>
    `${n(rareTokens)} of ${n(tokens)} tokens (${((100 * rareTokens) / (tokens || 1)).toFixed(2)}%), ${n(rareWords)} different words`;
  return [
    `Common words: ${n(vocabulary.kept)} of ${n(vocabulary.all)}. Paraphrases that can apply: ${n(entries)}.`,
    `Rare before: ${line(before)}`,
    `Rare after:  ${line(after)}`,
    `Sentences changed: ${n(sentences.changed)} of ${n(sentences.all)}`,
    ...examples.map(({ from, to, count }) => `  ${from} → ${to} (${n(count)})`),
  ].join('\n');
}
