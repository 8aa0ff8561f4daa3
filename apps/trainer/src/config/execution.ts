import { chooseDevice, GPUS, type Execution } from '@honyaku/engine';
import { z } from 'zod';

/** Where and how a model runs, for every command that runs one. */
export const executionFields = {
  plugins: z.array(z.string().min(1)).default([]),
  device: z.enum(['auto', 'cpu', ...GPUS]).default('auto'),
  threads: z.int().min(1).max(1024).optional(),
  eager: z.boolean().optional(),
};

export type ExecutionSettings = Omit<Execution, 'device'> & { device?: Execution['device'] | 'auto' };

/**
 * Settles the device, and says which it is. `cpuSuffices` spares `auto` the search for a GPU, which takes seconds on a
 * machine that has one, where the work is too small to gain from it.
 */
export async function settleExecution<Settings extends ExecutionSettings>(
  { device: wanted = 'auto', ...rest }: Settings,
  cpuSuffices = false,
) {
  if (wanted === 'cpu' || (wanted === 'auto' && (cpuSuffices || rest.eager)))
    return { ...rest, device: 'cpu' as const };
  const { device, reason } = await chooseDevice(wanted);
  console.error(`Device: ${device} (${reason})`);
  return { ...rest, device };
}
