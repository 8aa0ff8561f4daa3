import { findVerbatim } from '@honyaku/common';
import { Names } from './names.js';
import { numbersIn } from './numbers.js';
import type { Span } from './words.js';

export interface ProtectionOptions {
  /** Digits, kanji numerals and English number words. Each kind is protected unless it is `false`. */
  numbers?: boolean;
  urls?: boolean;
  placeholders?: boolean;
  /** Words or phrases, matched in any letter case or width. */
  names?: readonly string[];
}

/** Knows what no paraphrase may change. */
export class Protection {
  private readonly names: Names;

  constructor(private readonly options: ProtectionOptions = {}) {
    this.names = new Names(options.names ?? []);
  }

  /** The protected parts of a text. They may overlap. */
  spans(text: string): Span[] {
    const { numbers = true, urls = true, placeholders = true } = this.options;
    return [
      ...findVerbatim(text).filter(({ kind }) => (kind === 'url' ? urls : placeholders)),
      ...(numbers ? numbersIn(text) : []),
      ...this.names.findIn(text),
    ];
  }

  /** A test of whether a rewording holds the sentence's protected parts and no others, in any order. */
  keptBy(sentence: string): (rewording: string) => boolean {
    const partsOf = (text: string) =>
      this.spans(text)
        .map(({ start, end }) => text.slice(start, end))
        .sort()
        .join('\n');
    const parts = partsOf(sentence);
    return (rewording) => partsOf(rewording) === parts;
  }
}
