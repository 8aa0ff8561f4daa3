import { z } from 'zod';

export const dependencySchema = z.strictObject({ method: z.literal('dependency') });
export const synchronousSchema = z.strictObject({ method: z.literal('synchronous').default('synchronous') });
