import { z } from 'zod';

/** Where and how a model runs, for every command that runs one. */
export const executionFields = {
  plugins: z.array(z.string().min(1)).default([]),
  device: z.enum(['auto', 'cpu'], 'this version runs on the CPU alone; use cpu or auto').default('auto'),
  threads: z.int().min(1).max(1024).optional(),
  eager: z.boolean().optional(),
};
