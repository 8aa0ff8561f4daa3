import { EncodedCorpus } from '../data/encoded-corpus.js';
import type { RunFolder } from '../run/run-folder.js';
import { firstState, type RunState } from '../run/state.js';
import { loadDefinition, type Definition } from '../storage/model-folder.js';
import { choosePlan } from './defaults.js';
import type { Job } from './job.js';
import { learnedLengths } from './lengths.js';
import { newModel } from './new-model.js';
import type { Learner } from './replica.js';

/** Where a run goes on from. */
export interface Start {
  definition: Definition;
  corpus: EncodedCorpus;
  state: RunState;
  learner: Learner;
}

export async function startAfresh(job: Job): Promise<Start> {
  const { settings, set, parent, cache, elapsed } = job;
  const { network, weights } = await newModel(job);
  const corpus = await EncodedCorpus.open(set, network, settings.training.maxLength, cache);
  const lengths = learnedLengths(set.sample, corpus.summary, parent?.lengths);
  const state = firstState(choosePlan(job, network, corpus), elapsed());
  return { definition: { network, lengths }, corpus, state, learner: { weights } };
}

export async function resume({ set, uses, cache }: Job, folder: RunFolder): Promise<Start> {
  const definition = await loadDefinition(
    folder.out,
    uses.map(({ technique }) => technique),
  );
  const { learner, state } = await folder.loadCheckpoint(definition.network);
  const corpus = await EncodedCorpus.open(set, definition.network, state.plan.maxLength, cache);
  // The run may have stopped between its checkpoint and its model.
  await folder.saveModel(definition.network, state.best ? await folder.loadSnapshot(state.best.step) : learner.weights);
  return { definition, corpus, state, learner };
}
