import { bleu } from '../metrics/bleu.js';
import { chrf } from '../metrics/chrf.js';
import { checkRange, type Metric } from '../metrics/metric.js';
import { ribes } from '../metrics/ribes.js';
import { ter } from '../metrics/ter.js';
import { DEFAULT_RESAMPLES } from '../significance/bootstrap.js';
import { DEFAULT_TRIALS } from '../significance/randomization.js';
import { checkSampling, DEFAULT_SEED } from '../significance/resampling.js';
import { tokenizerForLanguage } from '../tokenizers/choice.js';
import type { TokenizerName } from '../tokenizers/index.js';
import { mistake } from './arguments.js';
import { FORMATS, METRIC_NAMES, type Options } from './flags.js';

export interface Sampling {
  test: 'confidence' | 'paired-bs' | 'paired-ar';
  samples: number;
  seed: number;
}

/** What the flags and the environment ask for, checked before any file is read. */
export interface Plan {
  metrics: Metric[];
  sampling?: Sampling;
  format: (typeof FORMATS)[number];
  width: number;
  short: boolean;
  scoreOnly: boolean;
}

export const chosenMetrics = (options: Options) =>
  METRIC_NAMES.filter((name) => (options.metrics ?? ['bleu']).includes(name));

function chooseTokenizer(options: Options): TokenizerName {
  const target = options['language-pair']?.split('-')[1];
  if (options.tokenize) return options.tokenize;
  if (target === 'ko')
    throw mistake("sacreBLEU's tokeniser for Korean, ko-mecab, is not supported; choose one with -tok.");
  return tokenizerForLanguage(target) ?? '13a';
}

const metricFrom: Record<(typeof METRIC_NAMES)[number], (options: Options) => Metric> = {
  bleu: (options) =>
    bleu({
      tokenize: chooseTokenizer(options),
      lowercase: options.lowercase,
      smoothMethod: options['smooth-method'],
      smoothValue: options['smooth-value'],
      effectiveOrder: options['sentence-level'],
    }),
  chrf: (options) =>
    chrf({
      charOrder: options['chrf-char-order'],
      wordOrder: options['chrf-word-order'],
      beta: options['chrf-beta'],
      whitespace: options['chrf-whitespace'],
      lowercase: options['chrf-lowercase'],
      epsSmoothing: options['chrf-eps-smoothing'],
    }),
  ribes: (options) =>
    ribes({
      tokenize: chooseTokenizer(options),
      lowercase: options.lowercase,
      alpha: options['ribes-alpha'],
      beta: options['ribes-beta'],
    }),
  ter: (options) =>
    ter({
      caseSensitive: options['ter-case-sensitive'],
      normalized: options['ter-normalized'],
      noPunct: options['ter-no-punct'],
      asianSupport: options['ter-asian-support'],
      tercomDistance: options['ter-tercom-distance'],
    }),
};

function seedFromEnvironment(): number {
  const setting = process.env.SACREBLEU_SEED;
  if (!setting) return DEFAULT_SEED;
  if (setting.toLowerCase() === 'none') return Math.floor(Math.random() * 2 ** 32);
  if (/^\d+$/.test(setting)) return Number(setting);
  throw mistake(`SACREBLEU_SEED is "${setting}"; set it to a whole number or to none.`);
}

function chooseSampling(options: Options): Sampling | undefined {
  const tests = (['confidence', 'paired-bs', 'paired-ar'] as const).filter((test) => options[test]);
  if (tests.length === 0) return undefined;
  const [test, rival = options['sentence-level'] && 'sentence-level'] = tests;
  if (rival) throw mistake(`--${test} and --${rival} cannot go together; choose one.`);
  const samples = options[`${test}-n`] ?? (test === 'paired-ar' ? DEFAULT_TRIALS : DEFAULT_RESAMPLES);
  const seed = options.seed ?? seedFromEnvironment();
  checkSampling(samples, seed);
  return { test, samples, seed };
}

export function makePlan(options: Options): Plan {
  const { 'language-pair': pair, width = 1 } = options;
  if (pair !== undefined && !/^\w+-\w/.test(pair))
    throw mistake(`-l needs two languages, such as en-ja, not "${pair}".`);
  checkRange('--width', width, 0, 50);
  const names = chosenMetrics(options);
  if (options['sentence-level'] && names.length > 1)
    throw mistake('--sentence-level takes one metric; run it once for each.');
  return {
    sampling: chooseSampling(options),
    metrics: names.map((name) => metricFrom[name](options)),
    format:
      FORMATS.find((format) => format === process.env.SACREBLEU_FORMAT?.toLowerCase()) ?? options.format ?? 'json',
    width,
    short: options.short ?? false,
    scoreOnly: options['score-only'] ?? false,
  };
}

/** Refuses a number of systems that the plan cannot use. */
export function checkSystemCount(options: Options, { sampling }: Plan, systems: number): void {
  if (systems > 1 && options['sentence-level']) throw mistake(`--sentence-level takes one system, not ${systems}.`);
  if (systems > 1 && sampling?.test === 'confidence') {
    throw mistake(`--confidence takes one system, not ${systems}; --paired-bs gives an interval for each.`);
  }
  if (systems === 1 && sampling && sampling.test !== 'confidence') {
    throw mistake(`--${sampling.test} needs a baseline and at least one other system; give both to -i.`);
  }
}
