import { HonyakuError } from '@honyaku/common';
import { holdOut, type ParallelRecord } from '@honyaku/corpus';
import { mapValues, type Execution } from '@honyaku/engine';
import { BatchStream } from '../data/batch-stream.js';
import { EncodedCorpus, isBlank } from '../data/encoded-corpus.js';
import type { Model, TechniqueUse } from '../model/network.js';
import { countParameters } from '../model/parameters.js';
import type { Technique } from '../model/plugin.js';
import { parseOptions } from '../parse-options.js';
import { identityOf } from '../run/identity.js';
import { RunFolder } from '../run/run-folder.js';
import { firstState } from '../run/state.js';
import { loadDefinition, loadModel, saveDefinition, type Definition } from '../storage/model-folder.js';
import { choosePlan, devSize } from './defaults.js';
import type { Report, TrainingResult } from './events.js';
import { TrainingLoop } from './loop.js';
import { newModel, techniqueUses } from './new-model.js';
import { trainingSchema, type Settings, type TrainingOptions } from './options.js';
import { Stepper } from './stepper.js';
import { Validator } from './validation.js';

export interface TrainingData {
  train: readonly ParallelRecord[];
  /** Without it, some of `train` is held out. */
  dev?: readonly ParallelRecord[];
}

/** How a run is carried out. None of it but the plug-ins changes the model. */
export interface TrainingContext extends Execution {
  /** The plug-ins to train with. `options.techniques` holds their options. */
  techniques?: readonly Technique[];
  /** Aborting saves a checkpoint and a usable model, and ends with `stopped: 'interrupted'`. */
  signal?: AbortSignal;
  onEvent?: Report;
  /** The `performance.now()` from which `maxMinutes` counts. The default is the time of the call. */
  startedAt?: number;
}

interface Job {
  settings: Settings;
  data: Required<TrainingData>;
  uses: TechniqueUse[];
  parent?: Model;
  notices: string[];
  context: TrainingContext;
  /** Seconds since this start. */
  elapsed: () => number;
}

const pairs = (count: number) => `${count.toLocaleString('en')} ${count === 1 ? 'pair' : 'pairs'}`;

async function loadParent({ from, model, vocabulary }: Settings, techniques: readonly Technique[]) {
  if (from === undefined) return undefined;
  if (Object.keys({ ...model, ...vocabulary }).length > 0) {
    const cure = 'leave out the preset and the other model and vocabulary options';
    throw new HonyakuError('option', `Fine-tuning keeps the shape and vocabulary of ${from}; ${cure}.`);
  }
  return loadModel(from, { techniques });
}

function withDevSet({ train, dev }: TrainingData, notices: string[]): Job['data'] {
  if (train.every(isBlank)) {
    throw new HonyakuError('input', 'No training pair has text on both sides; put one sentence on each line.');
  }
  if (dev) return { train, dev };
  const usable = train.filter((record) => !isBlank(record));
  // Its seed is fixed, so that runs which differ in theirs are measured on the same sentences.
  const held = new Set(holdOut(usable, { size: devSize(usable.length), seed: 1 }).dev);
  notices.push(`No dev set was given, so training holds out ${pairs(held.size)} for validation.`);
  return { train: train.filter((record) => !held.has(record)), dev: [...held] };
}

async function startAfresh({ settings, data, uses, parent, elapsed }: Job) {
  const { network, weights } = await newModel(settings, data.train, uses, parent);
  const corpus = new EncodedCorpus(data.train, network.tokenizers, settings.training.maxLength);
  // A fine-tuned model still knows the lengths that its parent learned.
  const lengths = mapValues(corpus.lengths, (own, side) =>
    mapValues(own, (length, kind) => Math.max(length, parent?.lengths[side as 'source'][kind as 'usual'] ?? 0)),
  ) as Definition['lengths'];
  const state = firstState(choosePlan(settings, network, corpus), elapsed());
  return { definition: { network, lengths }, corpus, state, weights, learner: undefined };
}

async function resume({ data, context }: Job, folder: RunFolder) {
  const definition = await loadDefinition(folder.out, context.techniques ?? []);
  const { learner, state } = await folder.loadCheckpoint(definition.network);
  const corpus = new EncodedCorpus(data.train, definition.network.tokenizers, state.plan.maxLength);
  return { definition, corpus, state, weights: learner.weights, learner };
}

function skippedNotices({ skipped: { blank, long } }: EncodedCorpus, maxLength: number): string[] {
  const tooLong = `of more than ${maxLength} tokens on a side; raise training.maxLength to keep them`;
  return [
    ...(blank > 0 ? [`Training leaves out ${pairs(blank)} with a blank side.`] : []),
    ...(long > 0 ? [`Training leaves out ${pairs(long)} ${tooLong}.`] : []),
  ];
}

async function runIn(folder: RunFolder, job: Job): Promise<TrainingResult> {
  const { data, context, settings, elapsed } = job;
  const { definition, corpus, state, ...start } = await (folder.resumable ? resume(job, folder) : startAfresh(job));
  const { network } = definition;
  const { plan, step } = state;
  const validator = new Validator(network, data.dev, plan.maxLength, context);
  const stepper = new Stepper(network, plan, context);
  const learner = start.learner ?? stepper.start(start.weights);
  if (!folder.resumable) {
    await folder.begin();
    await saveDefinition(folder.out, definition);
  }
  await folder.rewindLog(state);

  const report: Report = (event) => {
    folder.log(event);
    context.onEvent?.(event);
  };
  for (const message of [...job.notices, ...skippedNotices(corpus, plan.maxLength)])
    report({ type: 'notice', message });
  const vocabulary = { source: network.tokenizers.source.size, target: network.tokenizers.target.size };
  const sizes = { pairs: corpus.size, devPairs: data.dev.length, parameters: countParameters(network.parameters) };
  report({ type: 'start', step, ...sizes, vocabulary, shape: network.shape, plan });

  // Preparing again is not counted against a resumed run.
  const offset = folder.resumable ? state.seconds - elapsed() : 0;
  const now = () => offset + elapsed();
  const batches = new BatchStream(network, corpus, plan, state.position);
  const { checkpointSeconds } = settings.training;
  const parts = { definition, folder, stepper, batches, validator, report, now, checkpointSeconds };
  return new TrainingLoop(parts, learner, state).run(context.signal).finally(() => stepper.dispose());
}

/** Trains a model into `options.out`. Called again with the same data and options, it goes on where it stopped. */
export async function train(
  data: TrainingData,
  options: TrainingOptions,
  context: TrainingContext = {},
): Promise<TrainingResult> {
  const { techniques = [], startedAt = performance.now(), onEvent } = context;
  const settings = parseOptions(trainingSchema, options);
  const parent = await loadParent(settings, techniques);
  const uses = techniqueUses(settings, techniques, parent);
  const notices: string[] = [];
  const elapsed = () => (performance.now() - startedAt) / 1000;
  const job = { settings, data: withDevSet(data, notices), uses, parent, notices, context, elapsed };

  const folder = await RunFolder.open(settings.out, identityOf(options, data, uses, parent));
  try {
    if (!folder.result) return await runIn(folder, job);
    onEvent?.({ type: 'notice', message: `${settings.out} holds this run, and it has ended; there is nothing to do.` });
    onEvent?.({ type: 'finish', ...folder.result });
    return folder.result;
  } finally {
    await folder.close();
  }
}
