import type { ParsedWord } from '../types.js';
import { streamConllu, type ConlluSentence } from './conllu.js';
import { depthsOf } from './depths.js';
import { Headway } from './headway.js';
import { lettersOf, locateWords, tokensOf } from './letters.js';

/** How many parses on either side of the last one that matched are looked at. */
const REACH = 2000;
/** Parses are looked up by this many of their first letters. */
const KEY_LETTERS = 12;
const FAULTS_SHOWN = 5;

interface Parse {
  index: number;
  sentence: ConlluSentence;
  letters: string;
  isTree: boolean;
  used?: boolean;
  /** The number of the pair that was due when it was passed over. */
  near?: number;
}

const keyOf = ({ letters }: Parse) => letters.slice(0, KEY_LETTERS);

/**
 * Finds each sentence's parse by its text, in one pass over both, so that no gap on either side can put them out of
 * step. A parser may have cut one line into several sentences.
 */
export class ParseMatcher {
  /** Of the parses, but for `parsed`, which counts the pairs that got one. */
  readonly counts = { read: 0, faulty: 0, parsed: 0 };
  /** The first few. */
  readonly faults: string[] = [];
  private readonly groups: AsyncGenerator<ConlluSentence[]>;
  private readonly held = new Map<number, Parse>();
  private readonly byKey = new Map<string, Parse[]>();
  private readonly headway = new Headway();
  private oldest = 0;
  private next = 0;
  private lastPair = 0;
  private ended = false;

  constructor(readonly path: string) {
    this.groups = streamConllu(path);
  }

  get wantsMore(): boolean {
    // Matches that are ahead by chance must not draw the whole file into memory.
    return !this.ended && this.counts.read < Math.min(this.next, this.headway.reached + 2 * REACH) + REACH;
  }

  async readMore(): Promise<void> {
    const group = await this.groups.next();
    if (group.done) return void (this.ended = true);
    for (const sentence of group.value) {
      const letters = lettersOf(tokensOf(sentence).reduce((text, { form }) => text + form, ''));
      if (letters === '') continue;
      const parse = { index: this.counts.read++, sentence, letters, isTree: depthsOf(sentence.heads) !== undefined };
      this.held.set(parse.index, parse);
      this.byKey.getOrInsert(keyOf(parse), []).push(parse);
    }
  }

  /** `pair` counts from 1. */
  match(text: string, pair: number): ParsedWord[] | undefined {
    const letters = lettersOf(text);
    const parses = letters === '' ? undefined : (this.spelling(letters, this.next) ?? this.search(letters));
    if (!parses) return undefined;
    // A parse that is used again, for a sentence that is repeated, says nothing of how far we have come.
    if (parses.some(({ used }) => !used)) this.moveTo(parses, letters, pair);
    if (!parses.every(({ isTree }) => isTree)) return undefined;
    this.counts.parsed++;
    return locateWords(
      text,
      parses.map(({ sentence }) => sentence),
    );
  }

  /** Counts the parses that are left over. */
  async finish(): Promise<void> {
    for (this.dropBefore(this.counts.read); !this.ended; this.dropBefore(this.counts.read)) await this.readMore();
  }

  async close(): Promise<void> {
    await this.groups.return(undefined);
  }

  /** The parses from `index` on that together have exactly these letters. */
  private spelling(letters: string, index: number): Parse[] | undefined {
    const parses: Parse[] = [];
    for (let at = 0; at < letters.length; at += parses.at(-1)!.letters.length) {
      const parse = this.held.get(index++);
      if (!parse || !letters.startsWith(parse.letters, at)) return undefined;
      parses.push(parse);
    }
    return parses;
  }

  private search(letters: string): Parse[] | undefined {
    let again: Parse[] | undefined;
    for (let length = Math.min(KEY_LETTERS, letters.length); length > 0; length--) {
      for (const { index, used } of this.byKey.get(letters.slice(0, length)) ?? []) {
        const parses = this.spelling(letters, index);
        if (parses && !used) return parses;
        again ??= parses;
      }
    }
    return again;
  }

  private moveTo(parses: Parse[], letters: string, pair: number): void {
    const first = parses[0].index;
    for (let index = Math.max(this.next, this.oldest); index < first; index++)
      this.held.get(index)!.near = this.lastPair + 1;
    this.headway.note(letters, first, parses.filter(({ used }) => !used).length);
    for (const parse of parses) parse.used = true;
    [this.next, this.lastPair] = [parses.at(-1)!.index + 1, pair];
    this.dropBefore(Math.min(this.headway.reached, this.counts.read) - 2 * REACH);
  }

  private dropBefore(end: number): void {
    for (; this.oldest < end; this.oldest++) {
      const parse = this.held.get(this.oldest)!;
      this.held.delete(this.oldest);
      const alike = this.byKey.get(keyOf(parse))!;
      if (alike.length > 1) alike.shift();
      else this.byKey.delete(keyOf(parse));
      if (!(parse.used && parse.isTree) && this.counts.faulty++ < FAULTS_SHOWN) this.faults.push(this.describe(parse));
    }
  }

  private describe({ sentence: { line, forms }, used, near = this.lastPair + 1 }: Parse): string {
    const start = JSON.stringify(forms.join(' ').replace(/^(.{40}).+/su, '$1…'));
    const problem = used ? 'has heads that make no tree' : `matches no sentence near pair ${near}`;
    return `${this.path}, line ${line}: ${start} ${problem}`;
  }
}
