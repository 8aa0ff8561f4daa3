import { HonyakuError } from '@honyaku/common';
import { checkOutputs, filesOf, writeCorpus, type ParallelRecord } from '@honyaku/corpus';
import tagger, { learnTags, textTagger, type TaggerOptions } from '@honyaku/tagger';
import { z } from 'zod';
import { tagFlags } from '../../cli/data.js';
import type { FlagValues } from '../../cli/flags.js';
import { corporaIn } from '../../config/data-config.js';
import { applyFlags, flagFor } from '../../config/from-flags.js';
import { readTrainingConfig } from '../../config/training-config.js';
import { openTask } from '../../open-task.js';
import { presumedDefaults } from '../../preludes/default-tags.js';
import { unlessInterrupted } from '../../preludes/index.js';
import { flatMapped, type Many } from '../../preludes/records.js';
import { checked, filesSchema } from './options.js';
import { runJob } from './run-job.js';

const schema = z.object({ out: filesSchema, devOut: filesSchema.optional(), overwrite: z.boolean().optional() });

/** Writes what the configuration would train on, with each pair's tags as text before its source. */
export async function tagCommand(path: string, values: FlagValues): Promise<void> {
  const describe = (key: string) => flagFor(tagFlags, key) ?? key;
  const { out, devOut, overwrite } = await checked(schema, applyFlags(tagFlags, values), describe);
  const config = await readTrainingConfig(path, { set: values.set, out: '.' });
  if (devOut && !config.data.dev) throw new HonyakuError('option', `${path} has no data.dev; leave --dev-out out.`);
  const safeguards = { inputs: [path, ...corporaIn(config.data).flatMap(filesOf)], overwrite };
  await runJob(checkOutputs([...out, ...(devOut ?? [])], safeguards));

  await unlessInterrupted(async () => {
    const options = { ...config.options, from: undefined };
    const { data, options: prepared } = (await openTask({ ...config, options }, [tagger], config.execution)).task;
    const given = prepared.techniques!.tagger as TaggerOptions;
    const learned = await learnTags(data.train, given);
    const tagSet = learned.withDefaults(presumedDefaults(learned, given, data.dev));
    const tagged = textTagger(tagSet);
    const write = (records: Many<ParallelRecord>, paths: string[]) => {
      const pairs = flatMapped(records, (record) => ({ ...record, source: tagged(record), fields: undefined }));
      return runJob(writeCorpus(pairs, paths, { ...safeguards, languages: options.languages }));
    };
    await write(data.train, out);
    if (devOut) await write(data.dev!, devOut);
    console.error(`Wrote ${[...out, ...(devOut ?? [])].join(', ')}. Keep these tokens whole in the other toolkit:`);
    console.log(tagSet.tokens.join('\n'));
    console.error(`Put this before each sentence to translate: ${tagSet.prefix(tagSet.stored.defaults).join(' ')}`);
  });
}
