import { cleanCorpus, type Filter } from '@honyaku/corpus';
import { z } from 'zod';
import { cleanFlags } from '../../cli/data.js';
import type { FlagValues } from '../../cli/flags.js';
import { readLike } from '../../config/corpus-flags.js';
import { commonFields, corpusIn, filesSchema, readOptions } from './options.js';
import { runJob } from './run-job.js';
import { aligned, count, meanings, NO_SCRIPT_CHECK, pairs, percent } from './wording.js';

const switchedOn = z.boolean().optional();
const schema = z.strictObject({
  ...commonFields,
  out: filesSchema,
  dropped: z.string().optional(),
  dev: filesSchema.optional(),
  test: filesSchema.optional(),
  ...{ keepIdentical: switchedOn, keepDuplicates: switchedOn, only: switchedOn, overwrite: switchedOn },
});

export async function cleanCommand(paths: string[], values: FlagValues): Promise<void> {
  const options = await readOptions(schema, cleanFlags, paths, values);
  const { corpus, dev, test, out } = options;
  const heldOut = [dev, test].flatMap((files) => (files ? readLike(corpusIn(files), corpus, values) : []));
  const filter: Filter = {
    standard: !options.only,
    ...(options.keepIdentical && { dropIdentical: false }),
    ...(options.keepDuplicates && { dropDuplicates: false }),
    ...corpus.filter,
    exclude: [...(corpus.filter?.exclude ?? []), ...heldOut],
  };
  const report = await runJob(cleanCorpus({ ...corpus, filter }, options));
  if (options.json) return console.log(JSON.stringify(report));

  const { read, kept, dropped, limits } = report;
  const rows = meanings(limits).flatMap(([reason, meaning]) => {
    const number = dropped[reason];
    return number ? [[reason, count(number), percent(number, read), meaning]] : [];
  });
  const lines = [
    `Kept ${count(kept)} of ${pairs(read)} (${percent(kept, read)}) in ${out.join(', ')}`,
    ...(rows.length > 0
      ? [`Dropped${options.dropped ? `, and listed in ${options.dropped}` : ''}`, ...aligned(rows, 2)]
      : []),
    ...(filter.standard && limits.minScript === false ? [NO_SCRIPT_CHECK] : []),
  ];
  console.log(lines.join('\n'));
}
