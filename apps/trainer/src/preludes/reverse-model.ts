import { HonyakuError } from '@honyaku/common';
import { parseOptions, searchSchema, trainingSchema } from '@honyaku/core-transformer';
import type { Conditions, ParallelRecord } from '@honyaku/corpus';
import { tagSetOf } from '@honyaku/tagger';
import type { ReverseSettings } from '../config/back-translation-config.js';
import { keyWithin, merge, omit } from '../config/trees.js';
import { loadModelWith } from '../plugins.js';
import type { Options, Task } from './prelude.js';
import { flatMapped } from './records.js';
import type { KeptModel, Workshop } from './workshop.js';

/** How to come by a reverse model, and what to ask of it. */
export interface Reverse {
  conditions: Conditions;
  obtain: (workshop: Workshop) => Promise<KeptModel>;
}

/** A model that is trained here learns each corpus under a tag of its own, and is asked for the style of `like`. */
interface Styles {
  like?: string;
}

const turned = (languages?: string) => languages?.split('-').reverse().join('-');
const swapped = ({ source, target, repeated }: ParallelRecord) => ({ source: target, target: source, repeated });

function toTrain(
  { data, options }: Task,
  place: string,
  changes: ReverseSettings['reverse'],
  styles?: Styles,
): Reverse {
  const { languages, cache, model, vocabulary, preparation: { source, target } = {} } = options;
  const own: Options = {
    ...{ languages: turned(languages), cache, model, vocabulary },
    preparation: { ...(target && { source: target }), ...(source && { target: source }) },
    training: omit(options.training ?? {}, ['seed', 'freeze']),
    techniques: styles ? { tagger: {} } : {},
  };
  const settings: Options = merge(own, changes ?? {});
  parseOptions(trainingSchema, { ...settings, out: '.' }, keyWithin(`${place}.reverse`));
  const train = flatMapped(data.train, (record) => ({
    ...swapped(record),
    ...(styles && { fields: { corpus: record.fields?.corpus ?? 'unnamed' } }),
  }));
  return {
    conditions: { tags: styles?.like === undefined ? undefined : { corpus: styles.like }, direction: own.languages },
    obtain: (workshop) => workshop.train('the reverse model', { train, dev: data.dev?.map(swapped) }, settings),
  };
}

async function toTake(task: Task, place: string, folder: string, tags: Conditions['tags']): Promise<Reverse> {
  const { network } = await loadModelWith(folder, task.techniques);
  const direction = network.languages && turned(task.data.languages);
  const refusal = (problem: string) => new HonyakuError('option', `${place}: ${folder} ${problem}.`);
  if (!direction && network.directions.length > 1)
    throw refusal('translates both ways; give "languages" both here and in its training, so that one can be chosen');
  if (direction && !network.directions.some(({ name }) => name === direction))
    throw refusal(`translates ${network.languages}; name a model for ${direction}`);
  if (tags && !tagSetOf(network)?.resolve({ tags })) throw refusal('has no tags; leave "modelTags" out');
  return { conditions: { tags, direction }, obtain: (workshop) => workshop.take(folder) };
}

/** Checks the settings at the key `place`, and trains nothing yet. */
export async function planReverse(task: Task, place: string, given: ReverseSettings, styles?: Styles) {
  parseOptions(searchSchema, given.decoding ?? {}, keyWithin(`${place}.decoding`));
  return given.model ? toTake(task, place, given.model, given.modelTags) : toTrain(task, place, given.reverse, styles);
}
