// What the benchmarks of techniques share: one model's work in rounds, and a race between models.
import { Random } from '@honyaku/common';
import { createNetwork, initialWeights, makeExample, ModelTranslator } from '@honyaku/core-transformer';
import type { Example, SearchOptions, TechniqueUse } from '@honyaku/core-transformer';
import type { ParallelRecord, TranslationRequest } from '@honyaku/corpus';
import { median } from './table.js';
import { stepOptions, timedSteps, type Case } from './train-case.js';

const ROUNDS = 7;
const STEPS_IN_ROUND = 4;
/** How many batches a race of training takes. */
export const BATCHES = (ROUNDS + 1) * STEPS_IN_ROUND;
const SENTENCES = 200;
/** Random weights would stop at any length, so every translation gets this one. */
const OUTPUT = 16;

/** Wall and CPU seconds so far. On a busy machine the second is the better guide. */
export const clock = () => [performance.now() / 1000, (process.cpuUsage().user + process.cpuUsage().system) / 1e6];
export const between = (start: number[], end: number[]) => end.map((seconds, i) => seconds - start[i]);

/** From the wall and CPU seconds of each round. */
export function ratios(plain: number[][], ours: number[][]) {
  const [ratio, cpu] = [0, 1].map((kind) => median(plain.map((seconds, i) => seconds[kind] / ours[i][kind])));
  return { peer: 'the plain model', ratio, 'ratio by CPU time': cpu };
}

/** One model's work. A round gives its wall and CPU seconds, and its tokens on both sides, tags included. */
export interface Runner {
  round(index: number): Promise<{ seconds: number[]; tokens: number }>;
  dispose(): Promise<unknown>;
}

/** The same shape, vocabulary and batches. */
export function withTechnique(plain: Case, use: TechniqueUse): Case {
  const network = createNetwork({ ...plain.network, techniques: [use] });
  return { ...plain, network, weights: initialWeights(network.parameters, 1) };
}

const annotated = ({ network }: Case, sequences: Example['sequences']) =>
  makeExample(network, sequences, { sentence: { source: '' }, input: 'source' });

const tokensIn = (examples: Example[]) =>
  examples
    .flatMap(({ sequences, prefixes }) => [...Object.values(sequences), prefixes.source ?? []])
    .reduce((total, { length }) => total + length, 0);

export async function training(
  model: Case,
  options = stepOptions,
  annotate = ({ sequences }: Example) => annotated(model, sequences),
): Promise<Runner> {
  const steps = await timedSteps(model, options);
  async function round(index: number) {
    const start = clock();
    const taken = model.batches.slice(index * STEPS_IN_ROUND, (index + 1) * STEPS_IN_ROUND);
    const batches = taken.map((batch) => batch.map(annotate));
    await steps.time(batches);
    return { seconds: between(start, clock()), tokens: tokensIn(batches.flat()) };
  }
  return { round, dispose: steps.dispose };
}

/** The pairs of a case's batches, as text. */
export const recordsOf = ({ batches, network: { tokenizers } }: Case) =>
  batches
    .flat()
    .map(({ sequences }) => ({
      source: tokenizers.source.decode(sequences.source),
      target: tokenizers.target.decode(sequences.target),
    }));

/** Steps with Muon, the default. As in `train`, a plug-in gets each pair's record, and any study of it, from JSON. */
export function trainingOn(model: Case, records: ParallelRecord[], studied: unknown[] = []): Promise<Runner> {
  const { network, batches } = model;
  const stored = new Map(batches.flat().map((example, i) => [example, JSON.stringify([records[i], studied[i]])]));
  const occasion = { input: 'source', training: { index: 0, epoch: 0, progress: 0, random: new Random(1) } } as const;
  return training(model, { ...stepOptions, optimizer: 'muon' }, (example) => {
    if (network.plugins.length === 0) return example;
    const [sentence, study] = JSON.parse(stored.get(example)!) as [ParallelRecord, unknown];
    return makeExample(network, example.sequences, { ...occasion, sentence }, [], [study]);
  });
}

export function translating(model: Case, requests: TranslationRequest[], options: SearchOptions = {}): Runner {
  const whole = { usual: 256, longest: 256, sentences: 16 };
  const search = { minLength: OUTPUT, maxLength: OUTPUT, ...options };
  const translator = new ModelTranslator({ ...model, lengths: { source: whole, target: whole } }, search);
  const { source: tokenizer } = model.network.tokenizers;
  async function round(index: number) {
    const taken = requests.slice(index * SENTENCES, (index + 1) * SENTENCES);
    const examples = taken.map(({ source }) => annotated(model, { source: tokenizer.encode(source) }));
    const start = clock();
    await translator.translate(taken.map(({ source, direction }) => ({ source, direction })));
    return { seconds: between(start, clock()), tokens: tokensIn(examples) + OUTPUT * taken.length };
  }
  return { round, dispose: () => translator.dispose() };
}

/** Each runner's rounds. They take turns on the same sentences, after a round that only warms them up. */
export async function race(runners: Runner[]) {
  const rounds = runners.map((): Awaited<ReturnType<Runner['round']>>[] => []);
  for (let index = 0; index <= ROUNDS; index++)
    for (const [place, runner] of runners.entries()) rounds[place].push(await runner.round(index));
  await Promise.all(runners.map((runner) => runner.dispose()));
  return rounds.map((own) => own.slice(1));
}

/** The wall and CPU seconds of each runner's rounds. */
export const secondsOf = async (runners: Runner[]) =>
  (await race(runners)).map((rounds) => rounds.map(({ seconds }) => seconds));
