import type { SearchOptions, TrainingData } from '@honyaku/core-transformer';
import type { TranslationRequest } from '@honyaku/corpus';
import type { Options } from './prelude.js';
import { flatMapped, type Many } from './records.js';

/** A model folder, and the hash that stands for it in keys. */
export interface KeptModel {
  folder: string;
  hash: string;
}

/** Does a prelude's slow work, each piece once. A `label` completes the message "Training …" or "Translating …". */
export interface Workshop {
  /** True in a rehearsal, whose translations are copies of their sources. */
  readonly standsIn: boolean;
  /**
   * Trains with the techniques that `options.techniques` names, and without their preludes. Leave out `training.seed`,
   * so that all seeds share the model. If a row of the experiment is this very training, the two are one step.
   */
  train(label: string, data: TrainingData, options: Options): Promise<KeptModel>;
  /** Any other slow work whose result is JSON. `inputs` gives all that it depends on. A rehearsal gets no result. */
  keep<Result>(
    kind: string,
    message: string,
    inputs: () => Promise<unknown>,
    make: () => Promise<Result>,
  ): Promise<Result | undefined>;
  /** A model that the user has trained already. */
  take(folder: string): Promise<KeptModel>;
  /** Each item with its translation, in order, read from disk each time that they are gone through. */
  translate<Item>(
    label: string,
    model: KeptModel,
    items: Many<Item>,
    requestFor: (item: Item) => TranslationRequest,
    search?: SearchOptions,
  ): Promise<AsyncIterable<[Item, string]>>;
}

const standIn = () => Promise.resolve({ folder: '', hash: '' });

/** For rehearsals: it trains and translates nothing. */
export const idleWorkshop: Workshop = {
  standsIn: true,
  train: standIn,
  keep: () => Promise.resolve(undefined),
  take: standIn,
  translate: <Item>(_: string, __: KeptModel, items: Many<Item>, requestFor: (item: Item) => TranslationRequest) =>
    Promise.resolve(flatMapped<Item, [Item, string]>(items, (item) => [[item, requestFor(item).source]])),
};
