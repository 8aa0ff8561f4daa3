import { batchesInEpoch } from '../data/batch-stream.js';
import type { EncodedCorpus } from '../data/encoded-corpus.js';
import type { TrainingSet } from '../data/training-set.js';
import type { Network } from '../model/network.js';
import { countParameters } from '../model/parameters.js';
import { presets, shapeSchema, type Preset, type Shape } from '../model/shape.js';
import { parseOptions } from '../parse-options.js';
import type { Job } from './job.js';
import type { Plan, Settings } from './options.js';

type Training = Settings['training'];

const BATCH_TOKENS = 2048;
const BYTES_PER_TOKEN = 4;
/** A rough figure for one core. It only picks defaults; the schedule reads the real clock. */
const FLOPS_PER_CORE = 45e9;
/** A larger preset pays only if the run can show it this many tokens for each parameter. */
const TOKENS_PER_PARAMETER = 5;

/** Largest first. `corpusTokens` is the least target text that a preset needs. */
const tiers = [
  { preset: 'base', corpusTokens: 20e6, parameters: 60e6, vocabulary: 32_000 },
  { preset: 'small', corpusTokens: 1e6, parameters: 8e6, vocabulary: 16_000 },
  { preset: 'tiny', corpusTokens: 0, parameters: 2e6, vocabulary: 8000 },
] satisfies { preset: Preset; [figure: string]: unknown }[];

const clamp = (value: number, least: number, most: number) => Math.min(Math.max(value, least), most);

/** How many target tokens a model of this size can train on in the time allowed. */
function tokensInTime(parameters: number, cores: number, minutes = Infinity): number {
  return (minutes * 60 * FLOPS_PER_CORE * cores) / (6 * parameters);
}

/** The shape and vocabulary size of a new model: as given, or else as the corpus and the limits suggest. */
export function chooseSize(
  { model, vocabulary, training }: Settings,
  { targetBytes, characters }: TrainingSet,
  cores: number,
) {
  const { maxSteps = Infinity, maxEpochs = Infinity, batchTokens = BATCH_TOKENS, accumulate = 1 } = training;
  const tokens = targetBytes / BYTES_PER_TOKEN;
  const allowed = Math.min(maxSteps * batchTokens * accumulate, maxEpochs * tokens);
  // With no limit at all, take a model that this machine can train in a day.
  const minutes = training.maxMinutes ?? (allowed === Infinity ? 24 * 60 : undefined);
  const suits = ({ corpusTokens, parameters }: (typeof tiers)[number]) =>
    tokens >= corpusTokens &&
    Math.min(allowed, tokensInTime(parameters, cores, minutes)) >= TOKENS_PER_PARAMETER * parameters;
  const { preset, ...given } = model;
  const tier = tiers.find((tier) => preset?.startsWith(tier.preset) ?? suits(tier)) ?? tiers[tiers.length - 1];
  const shape: Shape = parseOptions(shapeSchema, { ...presets[preset ?? tier.preset], ...given }, () => 'model');
  const fitting = Math.round((2.3 * Math.sqrt(characters)) / 500) * 500;
  return { shape, vocabularySize: vocabulary.size ?? clamp(fitting, 1000, tier.vocabulary) };
}

/** A run with no limit in steps or epochs ends where more of the same data stops helping. */
function stepLimit({ maxSteps, maxEpochs, maxMinutes }: Training, stepsPerEpoch: number, fineTuning: boolean): number {
  if (maxSteps ?? maxEpochs) return Math.min(maxSteps ?? Infinity, Math.ceil((maxEpochs ?? Infinity) * stepsPerEpoch));
  // Time to spare is no reason to go on here: further epochs only make the model forget.
  if (fineTuning) return clamp(Math.ceil(5 * stepsPerEpoch), 50, 20_000);
  if (maxMinutes) return Math.max(Math.ceil(100 * stepsPerEpoch), 2000);
  return clamp(Math.ceil(30 * stepsPerEpoch), 1000, 100_000);
}

/** Dropout only slows a model that sees each sentence a few times, and saves one that sees it often. */
function dropoutFor(epochs: number): number {
  return epochs < 4 ? 0 : epochs < 20 ? 0.1 : epochs < 50 ? 0.2 : 0.3;
}

/** Wider models and longer runs want lower rates. */
export function rateFor(optimizer: Plan['optimizer'], width: number, steps: number): number {
  const byWidth = Math.min(1, presets.tiny.width / width) ** 0.75;
  return (optimizer === 'muon' ? 0.012 : 0.004) * byWidth * (500 / clamp(steps, 500, 20_000)) ** 0.3;
}

/** Twice this learns a little more and forgets much more. A wide pretrained model gets the usual rate, under 1e-4. */
function fineTuningRate(optimizer: Plan['optimizer'], width: number): number {
  return (optimizer === 'muon' ? 0.0008 : 0.0005) * Math.min(1, presets.tiny.width / width) ** 1.5;
}

/** A few thousand pairs want many small steps, and on those Muon costs more and gains nothing. */
const FINE_TUNING = { optimizer: 'adamw', batchTokens: 1024, accumulate: 1 } as const;
const FINE_TUNING_DROPOUT = 0.1;

export function choosePlan(
  { settings: { training, from }, cores, ranks }: Job,
  network: Network,
  corpus: EncodedCorpus,
): Plan {
  const { width } = network.shape;
  const fineTuning = from !== undefined;
  const fromScratch = {
    optimizer: 'muon',
    batchTokens: BATCH_TOKENS,
    // Every rank gets whole batches.
    accumulate: ranks * Math.ceil((width >= presets.base.width ? 4 : 1) / ranks),
  } as const;
  const usual = fineTuning ? FINE_TUNING : fromScratch;
  const { optimizer = usual.optimizer, batchTokens = usual.batchTokens, accumulate = usual.accumulate } = training;
  const stepsPerEpoch = batchesInEpoch(corpus, { batchTokens, seed: training.seed }) / accumulate;
  const maxSteps = stepLimit(training, stepsPerEpoch, fineTuning);
  const epochsInTime =
    tokensInTime(countParameters(network.parameters), cores, training.maxMinutes) / corpus.summary.targetTokens;
  const steps = Math.min(maxSteps, epochsInTime * stepsPerEpoch);
  const rate = fineTuning ? fineTuningRate(optimizer, width) : rateFor(optimizer, width, steps);
  return {
    ...training,
    maxSteps,
    optimizer,
    batchTokens,
    accumulate,
    learningRate: training.learningRate ?? Number(rate.toPrecision(2)),
    dropout: training.dropout ?? (fineTuning ? FINE_TUNING_DROPOUT : dropoutFor(steps / stepsPerEpoch)),
  };
}
