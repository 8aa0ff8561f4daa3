import { chooseDevice, GPUS, type Execution, type DeviceChoice } from '@honyaku/engine';
import { z } from 'zod';

/** Where and how a model runs, for every command that runs one. */
export const executionFields = {
  plugins: z.array(z.string().min(1)).default([]).describe('[Plug-ins](plugins.md) to load, by package or path'),
  device: z
    .enum(['auto', 'cpu', ...GPUS])
    .optional()
    .describe('See [devices](devices.md). Default: `auto`'),
  threads: z.int().min(1).max(1024).optional().describe('On the CPU. Default: one for each core'),
  eager: z.boolean().optional().describe('Run op by op, very slowly, to debug a plug-in. Default: `false`'),
};

export type ExecutionSettings = Omit<Execution, 'device'> & { device?: Execution['device'] | 'auto' };

/** A device is checked and announced once, however many models run on it. */
const settled = new Set<string>();

/**
 * Settles the device, and says which it is, unless none was named and there is only the CPU. `whyCpu` spares `auto` the
 * search for a GPU, which takes seconds on a machine that has one.
 */
export async function settleExecution<Settings extends ExecutionSettings>(
  { device: wanted, ...rest }: Settings,
  whyCpu = rest.eager ? 'the run is eager' : undefined,
  candidates?: Parameters<typeof chooseDevice>[1],
) {
  if (wanted && wanted !== 'auto' && settled.has(wanted)) return { ...rest, device: wanted };
  const { device, reason, passedOver }: DeviceChoice =
    whyCpu && (wanted ?? 'auto') === 'auto'
      ? { device: 'cpu', reason: whyCpu, passedOver: [] }
      : await chooseDevice(wanted ?? 'auto', candidates);
  if (wanted === 'auto' || device !== 'cpu' || passedOver.length > 0)
    console.error([...passedOver, `Device: ${device} (${reason})`].join('\n'));
  settled.add(device);
  return { ...rest, device };
}
