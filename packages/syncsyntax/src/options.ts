import { z } from 'zod';
import { dependencySchema, synchronousSchema } from './attention/options.js';
import { distanceSchema } from './grammar/options.js';

/** Each method has options of its own. */
export const syntaxSchema = z.discriminatedUnion('method', [dependencySchema, synchronousSchema, distanceSchema], {
  error: (issue) => (issue.code === 'invalid_union' ? 'give dependency, synchronous or distance' : undefined),
});

export type SyntaxOptions = z.input<typeof syntaxSchema>;
export type SyntaxSettings = z.output<typeof syntaxSchema>;
