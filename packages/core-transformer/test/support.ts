import { mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { generateDialogues } from '@honyaku/corpus';
import { learnBpe } from '@honyaku/subword';
import { afterAll, onTestFinished } from 'vitest';
import { createNetwork, defineTechnique, initialWeights, makeExample, presets, train, z } from '../src/index.js';
import { Stepper } from '../src/training/stepper.js';

const root = mkdtempSync(join(tmpdir(), 'honyaku-core-'));
afterAll(() => rmSync(root, { recursive: true }));
let folders = 0;
export const newPath = () => join(root, `${folders++}`);

export const records = generateDialogues({ dialogues: 300, seed: 1 });
export const dev = generateDialogues({ dialogues: 3, seed: 2 });
export const tokenizer = learnBpe(
  records.flatMap(({ source, target }) => [source, target]),
  { size: 700 },
);
export const small = { width: 16, heads: 2, feedForward: 32, encoderLayers: 1, decoderLayers: 1 };

/** An untrained model. */
export function randomModel(shape = {}, techniques = [], tokenizers = { source: tokenizer, target: tokenizer }) {
  const network = createNetwork({
    shape: { ...presets.tiny, ...small, ...shape },
    tokenizers,
    languages: 'ja-en',
    techniques: techniques.map((technique) => ({ technique })),
  });
  const lengths = { usual: 20, longest: 30, sentences: 1 };
  return { network, weights: initialWeights(network.parameters, 1), lengths: { source: lengths, target: lengths } };
}

export const examplesOf = (network, pairs) =>
  pairs.map((sentence) => {
    const [source, target] = ['source', 'target'].map((side) => network.tokenizers[side].encode(sentence[side]));
    return makeExample(network, { source, target }, { sentence, input: 'source' });
  });

export const stepOptions = {
  optimizer: 'adamw',
  weightDecay: 0.1,
  clip: 0.5,
  dropout: 0,
  attentionDropout: 0,
  labelSmoothing: 0.1,
  seed: 1,
  freeze: [],
};

/** A stepper that holds the model's weights, for the length of a test. */
export async function stepperFor({ network, weights }, options = {}, execution = {}) {
  const stepper = new Stepper(network, { ...stepOptions, ...options }, execution);
  onTestFinished(() => stepper.close());
  await stepper.load({ weights });
  return stepper;
}

export const pluginOf = (name, plugin, rest = {}) =>
  defineTechnique({ name, options: z.strictObject({}), create: () => plugin, ...rest });

/** Trains a very small model. `abortAfter` interrupts it after that step. `configured` holds the plug-ins' options. */
export async function run({
  data = { train: records, dev },
  techniques,
  configured,
  abortAfter,
  eager,
  threads = 1,
  context = {},
  ...given
} = {}) {
  const options = {
    out: newPath(),
    cache: join(root, 'cache'),
    ...(given.from ? {} : { model: small, vocabulary: { size: 700 } }),
    ...given,
    ...(configured && { techniques: configured }),
    training: { maxSteps: 8, batchTokens: 256, dropout: 0.1, ...given.training },
  };
  const events = [];
  const interruption = new AbortController();
  const onEvent = (event) => {
    events.push(event);
    if (event.type === 'step' && event.step === abortAfter) interruption.abort();
  };
  const result = await train(data, options, {
    techniques,
    onEvent,
    eager,
    threads,
    signal: interruption.signal,
    ...context,
  });
  const ofType = (wanted) => events.filter(({ type }) => type === wanted);
  const notices = ofType('notice').map(({ message }) => message);
  return { ...result, out: options.out, ofType, notices, bytes: readFileSync(join(options.out, 'model.safetensors')) };
}

/** The largest difference between two tensors, as a share of the largest value in the second. */
export function relativeError({ data: found }, { data: expected }) {
  const largest = (values) => values.reduce((most, value) => Math.max(most, Math.abs(value)), 1e-30);
  return largest(found.map((value, index) => value - expected[index])) / largest(expected);
}
