import { HonyakuError, repeatable } from '@honyaku/common';
import { loadModel, parseOptions, searchSchema, trainingSchema } from '@honyaku/core-transformer';
import type { Conditions, ParallelRecord } from '@honyaku/corpus';
import { tagSetOf, withTags } from '@honyaku/tagger';
import type { BackTranslation } from '../config/back-translation-config.js';
import { merge, omit } from '../experiment/file/trees.js';
import { techniquesIn, withBuiltIns } from '../plugins.js';
import type { Options, Prelude, Task } from './prelude.js';
import { flatMapped } from './records.js';
import type { KeptModel, Workshop } from './workshop.js';

/** How to come by a reverse model, and what to ask of it. */
interface Reverse {
  conditions: Conditions;
  obtain: (workshop: Workshop) => Promise<KeptModel>;
}

const turned = (languages?: string) => languages?.split('-').reverse().join('-');
const swapped = ({ source, target, repeated }: ParallelRecord) => ({ source: target, target: source, repeated });
const keyIn = (section: string) => (key: string) => ['data.backTranslate', section, key].filter(Boolean).join('.');

/** One model learns every real corpus under a tag of its own, so that it can write in the style of any. */
function toTrain({ data, options }: Task, { like, reverse = {} }: BackTranslation): Reverse {
  const { languages, cache, model, vocabulary, preparation: { source, target } = {} } = options;
  const own: Options = {
    ...{ languages: turned(languages), cache, model, vocabulary },
    preparation: { ...(target && { source: target }), ...(source && { target: source }) },
    training: omit(options.training ?? {}, ['seed', 'freeze']),
    techniques: { tagger: {} },
  };
  const settings: Options = merge(own, reverse);
  parseOptions(trainingSchema, { ...settings, out: '.' }, keyIn('reverse'));
  const train = flatMapped(data.train, (record) => ({
    ...swapped(record),
    fields: { corpus: record.fields?.corpus ?? 'unnamed' },
  }));
  return {
    conditions: like === undefined ? {} : { tags: { corpus: like } },
    obtain: (workshop) => workshop.train('the reverse model', { train, dev: data.dev?.map(swapped) }, settings),
  };
}

async function toTake(task: Task, folder: string, tags: Conditions['tags']): Promise<Reverse> {
  const techniques = await withBuiltIns(task.techniques, await techniquesIn(folder));
  const { network } = await loadModel(folder, { techniques });
  const direction = network.languages && turned(task.data.languages);
  const refusal = (problem: string) => new HonyakuError('option', `data.backTranslate: ${folder} ${problem}.`);
  if (direction && !network.directions.some(({ name }) => name === direction))
    throw refusal(`translates ${network.languages}; name a model for ${direction}`);
  if (tags && !tagSetOf(network)?.resolve({ tags })) throw refusal('has no tags; leave "modelTags" out');
  return { conditions: { tags, direction }, obtain: (workshop) => workshop.take(folder) };
}

/** Adds a pair for each line of `data.backTranslate`. The facet `origin` tells these from the real ones. */
export const prelude: Prelude = {
  reads: ({ data }) => data.backTranslate?.flatMap(({ model }) => model ?? []) ?? [],

  async before(task, workshop) {
    const { train: real, dev, languages, backTranslate = [] } = task.data;
    if (!dev) {
      const cause = 'A dev set held out of this mixture would have machine translations in it';
      throw new HonyakuError('option', `${cause}; with data.backTranslate, give data.dev.`);
    }
    // Every entry is checked before the first one's model is trained.
    const reverses: Reverse[] = [];
    for (const entry of backTranslate) {
      parseOptions(searchSchema, entry.decoding ?? {}, keyIn('decoding'));
      reverses.push(entry.model ? await toTake(task, entry.model, entry.modelTags) : toTrain(task, entry));
    }
    const parts = [flatMapped(real, (record) => withTags(record, { origin: 'human' }))];
    for (const [index, { records, decoding }] of backTranslate.entries()) {
      const { conditions, obtain } = reverses[index];
      const requestFor = ({ target }: ParallelRecord) => ({ source: target, ...conditions });
      const label = `text ${index + 1} of data.backTranslate`;
      const translated = await workshop.translate(label, await obtain(workshop), records, requestFor, decoding);
      const pairOf = ([record, source]: [ParallelRecord, string]) => {
        return { ...record, source, document: record.document && `back${index + 1}.${record.document}` };
      };
      parts.push(flatMapped(translated, pairOf));
    }
    const train = repeatable(async function* () {
      for (const part of parts) yield* part;
    });
    return { ...task, data: { train, dev, languages } };
  },
};
