import { HonyakuError, repeatable } from '@honyaku/common';
import type { ParallelRecord } from '@honyaku/corpus';
import { withTags } from '@honyaku/tagger';
import { withNewSource } from './parses.js';
import type { Prelude } from './prelude.js';
import { flatMapped } from './records.js';
import { planReverse, type Reverse } from './reverse-model.js';

/** Adds a pair for each line of `data.backTranslate`. The facet `origin` tells these from the real ones. */
export const prelude: Prelude = {
  reads: ({ data }) => data.backTranslate?.flatMap(({ model }) => model ?? []) ?? [],

  async before(task, workshop) {
    const { train: real, dev, backTranslate = [], ...rest } = task.data;
    if (!dev) {
      const cause = 'A dev set held out of this mixture would have machine translations in it';
      throw new HonyakuError('option', `${cause}; with data.backTranslate, give data.dev.`);
    }
    // Every entry is checked before the first one's model is trained.
    const reverses: Reverse[] = [];
    for (const entry of backTranslate) reverses.push(await planReverse(task, 'data.backTranslate', entry, entry));
    const parts = [flatMapped(real, (record) => withTags(record, { origin: 'human' }))];
    for (const [index, { records, decoding }] of backTranslate.entries()) {
      const { conditions, obtain } = reverses[index];
      const requestFor = ({ target }: ParallelRecord) => ({ source: target, ...conditions });
      const label = `text ${index + 1} of data.backTranslate`;
      const translated = await workshop.translate(label, await obtain(workshop), records, requestFor, decoding);
      const pairOf = ([record, source]: [ParallelRecord, string]) => {
        const document = record.document && `back${index + 1}.${record.document}`;
        return withNewSource({ ...record, source, document }, 'target');
      };
      parts.push(flatMapped(translated, pairOf));
    }
    const train = repeatable(async function* () {
      for (const part of parts) yield* part;
    });
    return { ...task, data: { ...rest, train, dev } };
  },
};
