import { HonyakuError, isHonyakuError } from '@honyaku/common';
import { loadModel, parseOptions } from '@honyaku/core-transformer';
import type { ParallelRecord } from '@honyaku/corpus';
import { findFacets, findNoisy, learnTags, taggerSchema, tagSetOf, withTags } from '@honyaku/tagger';
import type { TaggerOptions, TagSet } from '@honyaku/tagger';
import { z } from 'zod';
import type { Tree } from '../config/from-flags.js';
import { keyWithin, omit } from '../config/trees.js';
import { hashRecords } from '../experiment/work/content.js';
import { settleDefaults } from './default-tags.js';
import type { Prelude, Task } from './prelude.js';
import { flatMapped, type Many } from './records.js';
import type { Workshop } from './workshop.js';

/** The plug-in's options, and those of the work around its training, which the model does not keep. */
export const taggingSchema = taggerSchema.extend({
  noise: z
    .strictObject({ share: z.number().gt(0).lt(1).default(0.25).describe('Of the pairs that count as noisy') })
    .optional()
    .describe('Adds the [facet `noise`](tagger.md#the-noise-facet)'),
  chooseDefaults: z.boolean().default(false).describe('Choose the other defaults by dev BLEU'),
});

const settingsOf = ({ options }: Task) =>
  parseOptions(taggingSchema, options.techniques?.tagger ?? {}, keyWithin('techniques.tagger'));

async function withNoise(records: Many<ParallelRecord>, share: number, workshop: Workshop) {
  const pairs = flatMapped(records, ({ source, target, repeated }) => ({ source, target, repeated }));
  const inputs = async () => ({ pairs: await hashRecords(pairs), share });
  const find = async () => (await findNoisy(pairs, share)).map(Number).join('');
  const marks = await workshop.keep('noisy-pairs', 'Aligning words to find the noisy pairs', inputs, find);
  const isNoisy = (index: number) => (marks === undefined ? index % 2 === 1 : marks[index] === '1');
  return flatMapped(records, (record, index) => withTags(record, { noise: isNoisy(index) ? 'noisy' : 'clean' }));
}

/** Otherwise the first validation would be the first to find a tag that training lacks. */
function checkDev(dev: readonly ParallelRecord[], tagSet: TagSet): void {
  try {
    for (const record of dev) tagSet.resolve(record);
  } catch (cause) {
    if (!isHonyakuError(cause)) throw cause;
    throw new HonyakuError('input', `data.dev: ${cause.message}`, { cause });
  }
}

export const prelude: Prelude = {
  async before(task, workshop) {
    const { noise, chooseDefaults, facets } = settingsOf(task);
    const { from, techniques } = task.options;
    const { dev } = task.data;
    const mistake = (message: string) => new HonyakuError('option', `techniques.tagger.${message}.`);
    if (chooseDefaults && !dev) throw mistake('chooseDefaults: it needs a dev set; give data.dev');
    if (noise && facets && !facets.includes('noise')) throw mistake('facets: add "noise" to it, or leave "noise" out');

    const parent = from ? (await loadModel(from, { techniques: task.techniques })).network : undefined;
    const earlier = parent && tagSetOf(parent);
    const inherited = parent?.techniques.find(({ technique }) => technique.name === 'tagger')?.options;
    const own: TaggerOptions = omit((techniques?.tagger ?? inherited ?? {}) as Tree, ['noise', 'chooseDefaults']);
    let { train } = task.data;
    if (noise) {
      own.facets ??= [...new Set([...(await findFacets(train, earlier)), 'noise'])];
      own.defaults = { noise: 'clean', ...own.defaults };
      train = await withNoise(train, noise.share, workshop);
    }
    checkDev(dev ?? [], await learnTags(train, own, earlier));
    return {
      ...task,
      data: { ...task.data, train },
      options: { ...task.options, techniques: { ...techniques, tagger: own } },
      afterwards: [...(task.afterwards ?? []), (model) => settleDefaults(model, task, chooseDefaults, workshop)],
    };
  },
};
