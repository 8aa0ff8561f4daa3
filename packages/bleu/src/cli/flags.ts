import { SMOOTH_METHODS } from '../metrics/bleu.js';
import { TOKENIZER_NAMES } from '../tokenizers/index.js';
import type { Flag, Values } from './arguments.js';

export const METRIC_NAMES = ['bleu', 'chrf', 'ribes', 'ter'] as const;
export const FORMATS = ['json', 'text', 'latex'] as const;

export const FLAGS = {
  input: { short: '-i', takes: 'text', many: true, help: 'files of hypotheses, one per system (standard input)' },
  'language-pair': { short: '-l', takes: 'text', help: 'such as en-ja; the target chooses the tokeniser' },
  'num-refs': { short: '-nr', takes: 'number', help: 'references in one file, parted by tabs (1)' },
  encoding: { short: '-e', takes: ['utf-8', 'utf8', 'UTF-8'], help: 'text is always UTF-8' },
  metrics: { short: '-m', takes: METRIC_NAMES, many: true, help: 'what to compute (bleu)' },
  'sentence-level': { short: '-sl', help: 'a score for each line' },

  tokenize: { short: '-tok', takes: TOKENIZER_NAMES, help: 'for BLEU and RIBES (by -l, or else 13a)' },
  lowercase: { short: '-lc', help: 'ignore case in BLEU and RIBES' },
  'smooth-method': { short: '-s', takes: SMOOTH_METHODS, help: "BLEU's smoothing (exp)" },
  'smooth-value': { short: '-sv', takes: 'number', help: 'for floor (0.1) and add-k (1)' },
  force: { help: 'do not warn of hypotheses that look tokenised' },

  'chrf-char-order': { short: '-cc', takes: 'number', help: 'longest character n-gram (6)' },
  'chrf-word-order': { short: '-cw', takes: 'number', help: 'longest word n-gram (0); 2 gives chrF++' },
  'chrf-beta': { takes: 'number', help: 'weight of recall (2)' },
  'chrf-whitespace': { help: 'keep white space in character n-grams' },
  'chrf-lowercase': { help: 'ignore case in chrF' },
  'chrf-eps-smoothing': { help: 'smooth as chrF++.py and NLTK do' },

  'ter-case-sensitive': { help: 'heed case in TER' },
  'ter-normalized': { help: 'set off punctuation' },
  'ter-no-punct': { help: 'drop punctuation' },
  'ter-asian-support': { help: 'extend those two to ideographs and Asian punctuation' },
  'ter-tercom-distance': { help: "measure a shift's limit of 50 words as tercom does" },

  'ribes-alpha': { takes: 'number', help: 'exponent of precision (0.25)' },
  'ribes-beta': { takes: 'number', help: 'exponent of the brevity penalty (0.1)' },

  confidence: { short: '-ci', help: 'a 95% bootstrap interval for one system' },
  'confidence-n': { short: '-cin', takes: 'number', help: 'its resamples (1000)' },
  'paired-bs': { short: '-pbs', help: 'test each system against the first, by paired bootstrap' },
  'paired-bs-n': { short: '-pbsn', takes: 'number', help: 'its resamples (1000)' },
  'paired-ar': { short: '-par', help: 'the same by approximate randomisation' },
  'paired-ar-n': { short: '-parn', takes: 'number', help: 'its trials (10000)' },
  seed: { takes: 'number', help: 'for all three (SACREBLEU_SEED, or else 12345)' },

  format: { short: '-f', takes: FORMATS, help: 'of the output (json); SACREBLEU_FORMAT overrides it' },
  'score-only': { short: '-b', help: 'print the number alone' },
  width: { short: '-w', takes: 'number', help: 'decimal places (1)' },
  short: { short: '-sh', help: 'abbreviate signatures' },
  quiet: { short: '-q', help: 'print no warnings' },
  'no-color': { short: '-nc', help: 'the output never has colours' },
  version: { short: '-V', help: 'print the version' },
  help: { short: '-h', help: 'print this help' },
} as const satisfies Record<string, Flag>;

export type Options = Values<typeof FLAGS>;

const refuse = (spellings: string, reason: string) => spellings.split(' ').map((flag) => [flag, reason] as const);

/** sacreBLEU's other flags. */
export const REFUSALS = Object.fromEntries([
  ...refuse(
    '--test-set -t --list --download --echo --citation --cite --origlang -ol --subset --detail -d',
    'there are no built-in test sets, so give the reference files as arguments',
  ),
  ...refuse('--paired-jobs -j', 'all the systems are resampled in one pass, so drop it'),
]);

export function helpText(programName: string): string {
  const rows = Object.entries<Flag>(FLAGS).map(([name, { short, takes, many, help }]) => {
    const value = takes ? ` ${takes === 'number' ? 'N' : 'X'}${many ? '...' : ''}` : '';
    const usage = `${(short ? `${short},` : '').padEnd(6)} --${name}${value}`;
    const choices = typeof takes === 'object' ? `\n${' '.repeat(32)}X is ${takes.join(', ')}` : '';
    return `  ${usage.padEnd(29)} ${help}${choices}`;
  });
  return [
    `Usage: ${programName} REFERENCE... [-i HYPOTHESES...] [options]`,
    '',
    "Scores translations, with sacreBLEU's flags and results. Files hold one sentence a line, and may be gzipped.",
    'Defaults are in brackets.',
    '',
    ...rows,
  ].join('\n');
}
