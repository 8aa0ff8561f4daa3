import { availableParallelism } from 'node:os';
import { HonyakuError } from '@honyaku/common';
import { Leader } from '../cluster/leader.js';
import { BatchStream } from '../data/batch-stream.js';
import { openTrainingSet, type TrainingData } from '../data/training-set.js';
import { countParameters } from '../model/parameters.js';
import type { Network } from '../model/network.js';
import type { Technique } from '../model/plugin.js';
import { parseOptions } from '../parse-options.js';
import { checkNothingInTheWay } from '../run/claim-folder.js';
import { identityOf } from '../run/identity.js';
import { RunFolder } from '../run/run-folder.js';
import { loadModel, saveDefinition } from '../storage/model-folder.js';
import { defaultCacheFolder, StepCache } from '../storage/step-cache.js';
import type { Report, TrainingResult } from './events.js';
import type { Job } from './job.js';
import { TrainingLoop, type Visits } from './loop.js';
import { techniqueUses } from './new-model.js';
import { trainingSchema, type Settings, type TrainingOptions } from './options.js';
import { resume, startAfresh, type Start } from './start.js';
import { isOutOfMemory, Stepper, type StepContext } from './stepper.js';
import { Validator } from './validation.js';

/** How a run is carried out. With a limit in steps or epochs alone, neither the threads nor the time change the model. */
export interface TrainingContext extends StepContext {
  /** The plug-ins to train with. `options.techniques` holds their options. */
  techniques?: readonly Technique[];
  /** Aborting saves a checkpoint and a usable model, and ends with `stopped: 'interrupted'`. */
  signal?: AbortSignal;
  visits?: Visits;
  /** The `performance.now()` from which `maxMinutes` counts. The default is the time of the call. */
  startedAt?: number;
}

/** Rough figures, which only pick defaults: how many CPU cores a GPU is worth. */
const GPU_AS_CORES = { cuda: 200, webgpu: 20, 'tfjs-gpu': 20 };

function coresOf({ device = 'cpu', threads = Infinity, cluster }: TrainingContext): number {
  return (cluster?.size ?? 1) * (device === 'cpu' ? Math.min(threads, availableParallelism()) : GPU_AS_CORES[device]);
}

/** Validation moves to the CPU if training has left it too little of the device's memory. */
function validation(network: Network, job: Job, maxLength: number, context: TrainingContext): Validator['validate'] {
  let { device = 'cpu' } = context;
  const open = () => new Validator(network, job.set.dev, maxLength, { ...context, device });
  let validator = open();
  return (model, search) =>
    validator.validate(model, search).catch((error) => {
      if (device === 'cpu' || !isOutOfMemory(error)) throw error;
      context.onEvent?.({ type: 'notice', message: `The device ${device} is full, so validation moves to the CPU.` });
      device = 'cpu';
      return (validator = open()).validate(model, search);
    });
}

async function loadParent({ from, model, vocabulary }: Settings, techniques: readonly Technique[]) {
  if (from === undefined) return undefined;
  if (Object.keys({ ...model, ...vocabulary }).length > 0) {
    const cure = 'leave out the preset and the other model and vocabulary options';
    throw new HonyakuError('option', `Fine-tuning keeps the shape and vocabulary of ${from}; ${cure}.`);
  }
  return loadModel(from, { techniques });
}

function announce(
  { set, device, ranks }: Job,
  { definition: { network }, corpus, state }: Start,
  report: Report,
): void {
  const { plan, step } = state;
  const { skipped, pairs } = corpus.summary;
  const notice = (count: number, message: (pairs: string) => string) => {
    if (count > 0)
      report({ type: 'notice', message: message(`${count.toLocaleString('en')} pair${count > 1 ? 's' : ''}`) });
  };
  notice(set.devHash ? 0 : set.dev.length, (pairs) => `No dev set was given, so training holds out ${pairs}.`);
  notice(skipped.blank, (pairs) => `Training leaves out ${pairs} with a blank side.`);
  const tooLong = `of more than ${plan.maxLength} tokens on a side; raise training.maxLength to keep them`;
  notice(skipped.long, (pairs) => `Training leaves out ${pairs} ${tooLong}.`);
  const vocabulary = { source: network.tokenizers.source.size, target: network.tokenizers.target.size };
  const sizes = { pairs, devPairs: set.dev.length, parameters: countParameters(network.parameters), vocabulary };
  report({ type: 'start', step, ...sizes, device, ranks, shape: network.shape, plan });
}

async function runFrom(start: Start, job: Job, folder: RunFolder, context: TrainingContext): Promise<TrainingResult> {
  const { definition, corpus, state, learner } = start;
  const { network } = definition;
  const validate = validation(network, job, state.plan.maxLength, context);
  if (!folder.resumable) {
    await folder.begin();
    await saveDefinition(folder.out, definition);
  }
  await folder.rewindLog(state);
  const report: Report = (event) => {
    folder.log(event);
    context.onEvent?.(event);
  };
  announce(job, start, report);

  // Preparing again is not counted against a resumed run.
  const offset = folder.resumable ? state.seconds - job.elapsed() : 0;
  const now = () => offset + job.elapsed();
  const { cluster, visits } = context;
  const stepContext = { ...context, onEvent: report };
  const stepper = cluster
    ? await Leader.start(definition, state.plan, { ...stepContext, cluster })
    : new Stepper(network, state.plan, stepContext);
  const batches = new BatchStream(network, corpus, state.plan, state.position);
  const { checkpointSeconds } = job.settings.training;
  const parts = { definition, folder, stepper, batches, validate, visits, report, now, checkpointSeconds };
  try {
    await stepper.load(learner);
    return await new TrainingLoop(parts, state).run(context.signal);
  } finally {
    await stepper.close();
  }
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
  await checkNothingInTheWay(settings.out);
  const set = await openTrainingSet(data);
  const cache = new StepCache(settings.cache ?? defaultCacheFolder());
  const machine = { device: context.device ?? 'cpu', cores: coresOf(context), ranks: context.cluster?.size ?? 1 };
  const job = { settings, set, uses, parent, cache, ...machine, elapsed: () => (performance.now() - startedAt) / 1000 };

  const folder = await RunFolder.open(settings.out, identityOf(options, set, uses, parent));
  try {
    if (folder.result) {
      onEvent?.({
        type: 'notice',
        message: `${settings.out} holds this run, and it has ended; there is nothing to do.`,
      });
      onEvent?.({ type: 'finish', ...folder.result });
      return folder.result;
    }
    const start = await (folder.resumable ? resume(job, folder) : startAfresh(job));
    return await runFrom(start, job, folder, context).finally(() => start.corpus.close());
  } finally {
    await folder.close();
  }
}
