import { parseOptions } from '@honyaku/core-transformer';
import type { z } from 'zod';
import type { Flag, FlagValues } from '../cli/flags.js';
import { applyFlags, flagFor, type Tree } from './from-flags.js';

/** A command's settings from its flags. A fault is named by its flag. */
export function parseFlags<Schema extends z.ZodType>(schema: Schema, flags: Flag[], values: FlagValues, base?: Tree) {
  const describe = (key: string) => flagFor(flags, key) ?? key;
  return parseOptions(schema, applyFlags(flags, values, base), describe);
}
