import { tokenizerIfUnspaced } from '../tokenizers/choice.js';
import { tokenizeTercom, type TercomOptions } from '../tokenizers/tercom.js';
import { withinWordLimit, type Metric, type Score } from './metric.js';
import { countEdits } from './ter-shifts.js';
import { Vocabulary } from './vocabulary.js';

export interface TerOptions extends TercomOptions {
  /**
   * Measures a shift, which may span 50 words, as tercom does: to the hypothesis word that its match is aligned with.
   * sacreBLEU measures to the match's place in the reference, which allows other shifts in a long sentence.
   */
  tercomDistance?: boolean;
}

export interface TerScore extends Score {
  edits: number;
  /** With several references, their mean length. */
  referenceLength: number;
}

function value(totals: ArrayLike<number>): number {
  if (totals[1] > 0) return 100 * (totals[0] / totals[1]);
  return totals[0] > 0 ? 100 : 0;
}

/** Translation edit rate (Snover et al., 2006). Lower is better. */
export function ter(options: TerOptions = {}): Metric<TerScore, string[]> {
  const { normalized = false, noPunct = false, asianSupport = false, caseSensitive = false } = options;
  const { tercomDistance = false } = options;
  const parse = (line: string) => withinWordLimit('TER', tokenizeTercom(line, options));
  // sacreBLEU normalises references twice, which matters: the second pass splits the 's of "it's."
  const parseReference = normalized ? (line: string) => parse(parse(line).join(' ')) : parse;

  return {
    name: 'TER',
    columns: ['edits', 'referenceLength'],
    settings: [
      ['case', 'c', caseSensitive ? 'mixed' : 'lc'],
      ['tok', 't', 'tercom'],
      ['norm', 'nr', normalized],
      ['punct', 'pn', !noPunct],
      ['asian', 'as', asianSupport],
      ...(tercomDistance ? [['dist', 'd', 'tercom'] as const] : []),
    ],
    parse,
    against(lines) {
      const vocabulary = new Vocabulary();
      const references = lines.map((line) => vocabulary.add(parseReference(line)));
      const meanLength = references.reduce((sum, reference) => sum + reference.length, 0) / references.length;
      return (words) => {
        const hypothesis = vocabulary.find(words);
        const edits = references.map((reference) => countEdits(hypothesis, reference, tercomDistance));
        return [Math.min(...edits), meanLength];
      };
    },
    value,
    result: (totals) => ({ name: 'TER', score: value(totals), edits: totals[0], referenceLength: totals[1] }),
    warning(references) {
      if ((normalized && asianSupport) || !tokenizerIfUnspaced(references)) return undefined;
      return 'The references have no spaces between words, so TER means little; split the words first, or turn on both its normalisation and its Asian support.';
    },
  };
}
