import { HonyakuError } from '@honyaku/common';
import type { Dictionary, Tag } from './dictionary/format.js';
import { Lattice } from './lattice.js';

export interface Word extends Tag {
  surface: string;
  /** In UTF-16 units: `text.slice(start, end)` is the surface. */
  start: number;
  end: number;
  /** False for a word that the dictionary lacks, whose extent and part of speech are guessed from its script. */
  known: boolean;
}

/** The search keeps about 200 bytes a character. */
const MAX_CHARACTERS = 1_000_000;
/** MeCab does not guess that a longer run of one script is a word. */
const LONGEST_RUN = 25;

const after = (text: string, position: number) => position + (text.codePointAt(position)! > 0xffff ? 2 : 1);

/** Splits Japanese into words as MeCab does. Spaces, tabs and line feeds part words and belong to none. */
export class Segmenter {
  private readonly lattice: Lattice;

  constructor(private readonly dictionary: Dictionary) {
    this.lattice = new Lattice(dictionary);
  }

  /** The words alone, as `mecab -Owakati` gives them. */
  split(text: string): string[] {
    return this.lattice.bestPath(this.search(text), (start, end) => text.slice(start, end));
  }

  /** The words with their offsets and parts of speech. */
  words(text: string): Word[] {
    const { tags, entryContext, firstGuess, guessTags } = this.dictionary;
    return this.lattice.bestPath(this.search(text), (start, end, entry) => ({
      surface: text.slice(start, end),
      start,
      end,
      known: entry < firstGuess,
      ...(entry < firstGuess ? tags[entryContext[entry]] : guessTags[entry - firstGuess]),
    }));
  }

  /** Fills the lattice, and returns where the last word ends. */
  private search(text: string): number {
    if (text.length > MAX_CHARACTERS) {
      const cause = `Cannot find the words of ${text.length} characters at once (the limit is ${MAX_CHARACTERS})`;
      throw new HonyakuError('input', `${cause}; split the text into sentences first.`);
    }
    const { categoryBits, mainCategory, categories } = this.dictionary;
    this.lattice.reset(text.length);
    for (let position = 0; position < text.length; position++) {
      if (!this.lattice.reaches(position)) continue;
      let start = position;
      while (start < text.length && categoryBits[text.charCodeAt(start)] & categoryBits[0x20]) start++;
      if (start === text.length) return position;
      const found = this.addKnownWords(text, position, start);
      if (!found || categories[mainCategory[text.charCodeAt(start)]].always)
        this.addGuesses(text, position, start, found);
    }
    return text.length;
  }

  private addKnownWords(text: string, position: number, start: number): boolean {
    const { rootChild, firstEntry } = this.dictionary;
    let found = false;
    let node = rootChild[text.charCodeAt(start)];
    for (let end = start + 1; node !== 0; end++) {
      if (firstEntry[node] < firstEntry[node + 1]) {
        this.lattice.add(position, start, end, firstEntry[node], firstEntry[node + 1]);
        found = true;
      }
      node = end < text.length ? this.child(node, text.charCodeAt(end)) : 0;
    }
    return found;
  }

  private child(node: number, unit: number): number {
    const { firstChild, label } = this.dictionary;
    let low = firstChild[node];
    let high = firstChild[node + 1];
    while (low < high) {
      const middle = (low + high) >> 1;
      if (label[middle] === unit) return middle;
      if (label[middle] < unit) low = middle + 1;
      else high = middle;
    }
    return 0;
  }

  /** Where the run ends in which each character shares a category with the one before; 0 if it is too long. */
  private runEnd(text: string, start: number): number {
    const { categoryBits } = this.dictionary;
    for (let length = 1, last = start; length <= LONGEST_RUN; length++) {
      const end = after(text, last);
      if (end === text.length || !(categoryBits[text.charCodeAt(last)] & categoryBits[text.charCodeAt(end)]))
        return end;
      last = end;
    }
    return 0;
  }

  private addGuesses(text: string, position: number, start: number, foundKnown: boolean): void {
    const { categoryBits, mainCategory, categories } = this.dictionary;
    const unit = text.charCodeAt(start);
    const { wholeRun, upTo, firstEntry, endEntry } = categories[mainCategory[unit]];
    const runEnd = wholeRun ? this.runEnd(text, start) : 0;
    if (runEnd > 0) this.lattice.add(position, start, runEnd, firstEntry, endEntry);
    // One character is the last resort, so that some path always goes on.
    const longest = upTo === 0 && runEnd === 0 && !foundKnown ? 1 : upTo;
    for (let length = 1, end = after(text, start); length <= longest && end !== runEnd; length++) {
      this.lattice.add(position, start, end, firstEntry, endEntry);
      if (end === text.length || !(categoryBits[unit] & categoryBits[text.charCodeAt(end)])) break;
      end = after(text, end);
    }
  }
}
