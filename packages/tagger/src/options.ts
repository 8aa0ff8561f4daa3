import { z } from 'zod';

const facet = z.string().regex(/^[^\s=<>#]+$/, "a facet's name holds no space, =, #, < or >");
const value = z.union([z.string(), z.number(), z.boolean()]).transform((given) => String(given).trim());

export const taggerSchema = z.strictObject({
  /** In the order of their tokens. By default, every facet that `tags` name, or else the corpus's name. */
  facets: z
    .array(facet)
    .min(1)
    .refine((facets) => new Set(facets).size === facets.length, 'it lists a facet twice; drop one')
    .optional(),
  /** Values for a request that gives none. The other facets get those of the first pair that agrees with these. */
  defaults: z.record(facet, value).default({}),
  /** For a facet, the value that gets no token. */
  unmarked: z.record(facet, value).default({}),
  /** In place of a token for a value, write one for each way to divide the facet's values into two groups. */
  divisions: z.boolean().default(false),
});

export type TaggerOptions = z.input<typeof taggerSchema>;
export type TaggerSettings = z.output<typeof taggerSchema>;
