import { readLines } from '@honyaku/common/lines';
import type { ProtectionOptions } from '@honyaku/paraphrase';
import { z } from 'zod';

/** What no paraphrase may change, for everything that rewords text. */
export const protectionFields = {
  /** A file with a name on each line. */
  names: z.string().min(1).optional(),
  /** Kinds that are protected unless they are listed here. */
  unprotect: z.array(z.enum(['numbers', 'urls', 'placeholders'])).default([]),
};

export async function readProtection({ names, unprotect }: z.output<z.ZodObject<typeof protectionFields>>) {
  const protect: ProtectionOptions = { names: names === undefined ? [] : await readLines(names) };
  for (const kind of unprotect) protect[kind] = false;
  return protect;
}
