import { existsSync } from 'node:fs';
import { availableParallelism, cpus } from 'node:os';
import { join } from 'node:path';
import { countParameters, loadModel } from '@honyaku/core-transformer';
import { version } from '../../version.js';
import { hashModel } from './content.js';
import type { Materials } from './materials.js';

export interface Spent {
  steps: number;
  seconds: number;
  /** Over all threads. It is unknown for a training that was resumed. */
  cpuSeconds?: number;
}

/** The record of a step whose folder is a model. Its steps and times include those before its branch point. */
export interface Trained extends Spent {
  hash: string;
  parameters: number;
  machine: string;
}

/** Starts counting the CPU time of a training into `out`. Its steps and seconds are the run's own count. */
export function startMeter(out: string): (steps: number, seconds: number) => Spent {
  const resumed = existsSync(join(out, 'training'));
  const usage = process.cpuUsage();
  return (steps, seconds) => {
    const { user, system } = process.cpuUsage(usage);
    return { steps, seconds, cpuSeconds: resumed ? undefined : (user + system) / 1e6 };
  };
}

function addUp(own: Spent, before: Spent = { steps: 0, seconds: 0, cpuSeconds: 0 }): Spent {
  const cpuSeconds = before.cpuSeconds === undefined ? undefined : own.cpuSeconds && before.cpuSeconds + own.cpuSeconds;
  return { steps: before.steps + own.steps, seconds: before.seconds + own.seconds, cpuSeconds };
}

export async function recordOf(
  folder: string,
  materials: Pick<Materials, 'techniques' | 'settled'>,
  own: Spent,
  before?: Spent,
): Promise<Trained> {
  const { weights } = await loadModel(folder, { techniques: materials.techniques });
  const { device, threads = availableParallelism() } = await materials.settled();
  const processor = `${cpus()[0]?.model.trim() ?? process.arch} (threads: ${threads}, device: ${device})`;
  return {
    hash: await hashModel(folder),
    parameters: countParameters(weights),
    ...addUp(own, before),
    machine: `${processor}, Node ${process.versions.node}, Honyaku ${version}`,
  };
}
