import { z } from 'zod';

const facet = z.string().regex(/^[^\s=<>#]+$/, "a facet's name holds no space, =, #, < or >");
const value = z.union([z.string(), z.number(), z.boolean()]).transform((given) => String(given).trim());

export const taggerSchema = z.strictObject({
  facets: z
    .array(facet)
    .min(1)
    .refine((facets) => new Set(facets).size === facets.length, 'it lists a facet twice; drop one')
    .optional()
    .describe('The facets to use, in the order of their tokens. Default: all that `tags` name, or else `corpus`'),
  defaults: z
    .record(facet, value)
    .default({})
    .describe('[Values](tagger.md#default-tags) for a request that gives none'),
  unmarked: z.record(facet, value).default({}).describe('For a facet, the value that gets no token'),
  divisions: z
    .boolean()
    .default(false)
    .describe('Write a facet of N values as 2^(N−1) − 1 tags, one for each way to divide them into two groups'),
});

export type TaggerOptions = z.input<typeof taggerSchema>;
export type TaggerSettings = z.output<typeof taggerSchema>;
