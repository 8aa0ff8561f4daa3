import { HonyakuError } from '@honyaku/common';
import { corpusSchema, languagesOfNames, type Corpus } from '@honyaku/corpus';
import { z } from 'zod';
import type { Flag, FlagValues } from '../../cli/flags.js';
import { withParsedReading } from '../../config/corpus-flags.js';
import { applyFlags, flagFor, type Tree } from '../../config/from-flags.js';
import { applySettings } from '../../config/yaml-file.js';

export const filesSchema = z.array(z.string().min(1)).max(3, 'give one file, or a source, a target and document ids');
export const commonFields = { corpus: corpusSchema, json: z.boolean().optional() };

/** One file of pairs, or parallel files. */
export function corpusIn(paths: string[]): Corpus {
  const [source, target, documents] = paths;
  if (paths.length <= 3) return target === undefined ? { file: source } : { source, target, documents };
  throw new HonyakuError(
    'option',
    `${paths.length} files are too many; give one, or a source, a target and document ids.`,
  );
}

/** The package that words a mistake loads the tensor libraries, so it is left alone until there is one. */
export async function checked<Schema extends z.ZodType>(
  schema: Schema,
  value: unknown,
  describe: (key: string) => string,
) {
  const result = schema.safeParse(value);
  return result.success
    ? result.data
    : (await import('@honyaku/core-transformer')).parseOptions(schema, value, describe);
}

/** A command's options, with the corpus that its files and flags describe under `corpus`. */
export function readOptions<Schema extends z.ZodType>(
  schema: Schema,
  flags: Flag[],
  paths: string[],
  { set, ...values }: FlagValues,
) {
  const languages = paths.length > 1 ? languagesOfNames(paths[0], paths[1]) : undefined;
  const given = applyFlags(flags, withParsedReading(values), { corpus: { ...corpusIn(paths), languages } });
  const corpus = applySettings(given.corpus as Tree, set);
  const describe = (key: string) => flagFor(flags, key) ?? `--set ${key.replace(/^corpus\.?/, '')}`.trim();
  return checked(schema, { ...given, corpus }, describe);
}
