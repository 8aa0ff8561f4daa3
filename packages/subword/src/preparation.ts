import { HonyakuError } from '@honyaku/common';
import { Rewritten } from './rewritten.js';

/** In the order in which they apply. */
export const PREPARATION_STEPS = ['nfkc', 'lowercase', 'mecab'] as const;
export type PreparationStep = (typeof PREPARATION_STEPS)[number];

/** The offsets at which MeCab's words end. The caller supplies it, since this package has no dictionary. */
export type WordEnds = (text: string) => readonly number[];

const nfkc = (text: string) => text.normalize('NFKC');

/** Whether a character's normal form depends on those before it, as ﾞ's does on ｶ. */
function joins(before: string, character: string): boolean {
  if (character < '\u0300') return false;
  return /^\p{M}/u.test(nfkc(character)) || nfkc(before + character) !== nfkc(before) + nfkc(character);
}

/** What is done to a text before it is cut into pieces. */
export class Preparation {
  readonly steps: readonly PreparationStep[];

  constructor(
    steps: readonly PreparationStep[] = [],
    private readonly mecab?: WordEnds,
  ) {
    const unknown = steps.find((step) => !PREPARATION_STEPS.includes(step));
    if (unknown !== undefined) {
      throw new HonyakuError('option', `There is no preparation "${unknown}"; use ${PREPARATION_STEPS.join(', ')}.`);
    }
    this.steps = PREPARATION_STEPS.filter((step) => steps.includes(step));
  }

  rewrite(text: string): string {
    const normal = this.steps.includes('nfkc') ? nfkc(text) : text;
    return this.steps.includes('lowercase') ? normal.toLowerCase() : normal;
  }

  /** The same text as `rewrite` gives, with where each part came from. */
  trace(text: string): Rewritten {
    const whole = this.rewrite(text);
    const traced = new Rewritten(text);
    const normalises = this.steps.includes('nfkc');
    let [start, group] = [0, ''];
    // A group alone gives the right length, but not always the right letters: Σ ends a word as ς.
    const flush = () => {
      const at = traced.text.length;
      traced.append(whole.slice(at, at + this.rewrite(group).length), start, (start += group.length));
      group = '';
    };
    for (const character of text) {
      if (!(normalises && joins(group, character))) flush();
      group += character;
    }
    flush();
    return traced;
  }

  /** The offsets in a rewritten text that no piece may cross. */
  boundaries(rewritten: string): readonly number[] {
    if (!this.steps.includes('mecab')) return [];
    if (this.mecab) return this.mecab(rewritten);
    throw new HonyakuError('option', 'This tokenizer cuts text at MeCab\'s words; give it a "mecab" function.');
  }
}
