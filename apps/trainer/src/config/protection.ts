import { readLines } from '@honyaku/common/lines';
import type { ProtectionOptions } from '@honyaku/paraphrase';
import { z } from 'zod';

/** What no paraphrase may change, for everything that rewords text. */
export const protectionFields = {
  names: z.string().min(1).optional().describe('A file of names to leave alone, one a line'),
  unprotect: z
    .array(z.enum(['numbers', 'urls', 'placeholders']))
    .default([])
    .describe('Kinds of text that are otherwise neither changed nor brought in'),
};

export async function readProtection({ names, unprotect }: z.output<z.ZodObject<typeof protectionFields>>) {
  const protect: ProtectionOptions = { names: names === undefined ? [] : await readLines(names) };
  for (const kind of unprotect) protect[kind] = false;
  return protect;
}
