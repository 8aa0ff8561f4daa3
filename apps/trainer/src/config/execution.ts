import { chooseDevice, GPUS, type Execution } from '@honyaku/engine';
import { z } from 'zod';

/** Where and how a model runs, for every command that runs one. */
export const executionFields = {
  plugins: z.array(z.string().min(1)).default([]),
  device: z.enum(['auto', 'cpu', ...GPUS]).optional(),
  threads: z.int().min(1).max(1024).optional(),
  eager: z.boolean().optional(),
};

export type ExecutionSettings = Omit<Execution, 'device'> & { device?: Execution['device'] | 'auto' };

/**
 * Settles the device, and says which it is, unless none was named and there is only the CPU. `whyCpu` spares `auto` the
 * search for a GPU, which takes seconds on a machine that has one.
 */
export async function settleExecution<Settings extends ExecutionSettings>(
  { device: wanted, ...rest }: Settings,
  whyCpu = rest.eager ? 'the run is eager' : undefined,
) {
  const isAuto = (wanted ?? 'auto') === 'auto';
  const { device, reason, tried } =
    isAuto && whyCpu ? { device: 'cpu' as const, reason: whyCpu, tried: [] } : await chooseDevice(wanted ?? 'auto');
  if (wanted === 'auto' || tried.length > 0) console.error(`Device: ${device} (${reason})`);
  return { ...rest, device };
}
