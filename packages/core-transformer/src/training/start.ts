import { EncodedCorpus } from '../data/encoded-corpus.js';
import type { TrainingSet } from '../data/training-set.js';
import type { Side } from '../model/architecture.js';
import type { Model, TechniqueUse } from '../model/network.js';
import type { RunFolder } from '../run/run-folder.js';
import { firstState, type RunState } from '../run/state.js';
import { loadDefinition, type Definition } from '../storage/model-folder.js';
import type { StepCache } from '../storage/step-cache.js';
import { choosePlan } from './defaults.js';
import { newModel } from './new-model.js';
import type { Settings } from './options.js';
import type { Learner } from './stepper.js';

export interface Job {
  settings: Settings;
  set: TrainingSet;
  uses: TechniqueUse[];
  parent?: Model;
  cache: StepCache;
  /** Seconds since this start. */
  elapsed: () => number;
}

/** Where a run goes on from. */
export interface Start {
  definition: Definition;
  corpus: EncodedCorpus;
  state: RunState;
  learner: Learner;
}

export async function startAfresh({ settings, set, uses, parent, cache, elapsed }: Job): Promise<Start> {
  const { network, weights } = await newModel(settings, set, uses, cache, parent);
  const corpus = await EncodedCorpus.open(set, network, settings.training.maxLength, cache);
  // A fine-tuned model still knows the lengths that its parent learned.
  const lengthsOf = (side: Side) => {
    const known = [corpus.summary, ...(parent ? [parent] : [])].map(({ lengths }) => lengths[side]);
    return {
      usual: Math.max(...known.map(({ usual }) => usual)),
      longest: Math.max(...known.map(({ longest }) => longest)),
    };
  };
  const lengths = { source: lengthsOf('source'), target: lengthsOf('target') };
  const state = firstState(choosePlan(settings, network, corpus), elapsed());
  return { definition: { network, lengths }, corpus, state, learner: { weights } };
}

export async function resume({ set, uses, cache }: Job, folder: RunFolder): Promise<Start> {
  const definition = await loadDefinition(
    folder.out,
    uses.map(({ technique }) => technique),
  );
  const { learner, state } = await folder.loadCheckpoint(definition.network);
  const corpus = await EncodedCorpus.open(set, definition.network, state.plan.maxLength, cache);
  return { definition, corpus, state, learner };
}
