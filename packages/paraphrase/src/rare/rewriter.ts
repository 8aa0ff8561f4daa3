import { HonyakuError } from '@honyaku/common';
import { Protection, type ProtectionOptions } from '../protection.js';
import { capitalised } from '../words.js';
import { BigramModel } from './bigrams.js';
import type { Lexicon, Texts } from './lexicon.js';
import { rewritingSchema, type RewritingOptions } from './options.js';
import { rewriteByPasses, type Change, type Tools } from './passes.js';
import type { TableEntry } from './table-file.js';
import { Table } from './table.js';

export interface Rewriting {
  /** After the lexicon's preparation, such as lower-casing. Whatever was not replaced keeps its spacing. */
  text: string;
  changes: { from: string; to: string }[];
  /** The sentence's words before and after, as the lexicon numbers them. */
  before: number[];
  after: number[];
}

/** What `readTable` streams, or what `pivotTable` gives. */
export type TableSource = readonly TableEntry[] | AsyncIterable<readonly TableEntry[]>;

/** Replaces a corpus's rare words with commoner paraphrases (Sekizawa et al. 2017). */
export class RareWordRewriter {
  private constructor(
    readonly lexicon: Lexicon,
    private readonly protection: Protection,
    private readonly tools: Tools,
  ) {}

  /** `texts` are those that the lexicon was made of. The bigram model learns from them. */
  static async learn(
    texts: Texts,
    lexicon: Lexicon,
    entries: TableSource,
    { protect, ...options }: RewritingOptions & { protect?: ProtectionOptions } = {},
  ): Promise<RareWordRewriter> {
    const { data: settings, error } = rewritingSchema.safeParse(options);
    if (!settings)
      throw new HonyakuError('option', `${error.issues[0].path.join() || 'options'}: ${error.issues[0].message}.`);
    const bigrams = new BigramModel(lexicon.size);
    for await (const text of texts) if (text.trim()) bigrams.add(lexicon.split(text).numbers);
    const protection = new Protection(protect);
    const table = new Table(lexicon, bigrams, protection, settings.phrases);
    for await (const group of Symbol.asyncIterator in entries ? entries : [entries])
      for (const entry of group) table.add(entry);
    return new RareWordRewriter(lexicon, protection, { table, bigrams, isRare: lexicon.isRare, settings });
  }

  /** How many of the table's entries can apply to the corpus. */
  get entries(): number {
    return this.tools.table.size;
  }

  rewrite(original: string): Rewriting {
    const { lexicon } = this;
    const { prepared, words, numbers: before } = lexicon.split(original);
    if (!before.some(lexicon.isRare)) return { text: prepared, changes: [], before, after: before };

    const locked = new Uint8Array(prepared.length);
    for (const { start, end } of this.protection.spans(prepared)) locked.fill(1, start, end);
    const isLocked = (place: number) => locked.subarray(words[place].start, words[place].end).includes(1);
    // Tables are in lower case. A word that the corpus never has in lower case is taken for a name.
    const lowered = lexicon.numberOf(words[0].piece.toLowerCase());
    const lowersFirst = lowered !== before[0] && lowered > 0 && lexicon.isRare(lowered) && lexicon.isRare(before[0]);
    const changes = rewriteByPasses(lowersFirst ? before.with(0, lowered) : before, isLocked, this.tools);

    const described = changes.map(({ start, end, words: replacement }: Change) => {
      const span = { start: words[start].start, end: words[end - 1].end };
      const to = lexicon.join(replacement);
      const isCapital = start === 0 && /^\p{Lu}/u.test(words[0].piece);
      return { ...span, from: prepared.slice(span.start, span.end), to: isCapital ? capitalised(to) : to };
    });
    const parts = described.map(({ start, to }, i) => prepared.slice(described[i - 1]?.end ?? 0, start) + to);
    const text = parts.join('') + prepared.slice(described.at(-1)?.end ?? 0);
    const after = changes.length > 0 ? lexicon.split(text).numbers : before;
    return { text, changes: described.map(({ from, to }) => ({ from, to })), before, after };
  }
}
