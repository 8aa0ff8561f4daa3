import { fork } from 'node:child_process';
import { once } from 'node:events';
import { existsSync } from 'node:fs';
import { HonyakuError } from '@honyaku/common';
import { builtFile } from '../built-file.js';
import { GPUS, type Device, type Gpu } from '../execution.js';

/** CUDA multiplies in TF32, which keeps about three digits. */
const TOLERANCE = 1e-2;
/** A software renderer is many times slower than the CPU's own kernels, so it never comes near this. */
const WORTHWHILE_SPEED = 1.5;
const CHECK_SECONDS = 120;

export type Findings = { difference: number; speed: number } | { failure: string; explained: boolean };

export interface DeviceCheck {
  /** The largest error in a small model's gradients, as a share of their size. */
  difference: number;
  /** Of large matrix products, as a multiple of the CPU's. */
  speed: number;
}

export interface DeviceChoice {
  device: Device;
  /** Why it was chosen, in a few words. */
  reason: string;
  /** For each GPU that was tried before it, what is wrong. */
  passedOver: string[];
}

/** Tries a device against the CPU, and throws unless it works. A driver may crash, so this takes a process of its own. */
export async function checkDevice(device: Device): Promise<DeviceCheck> {
  const child = fork(builtFile('self-check'), [device], {
    execArgv: [],
    stdio: ['ignore', 'ignore', 'ignore', 'ipc'],
    serialization: 'advanced',
    timeout: CHECK_SECONDS * 1000,
    killSignal: 'SIGKILL',
  });
  let found: Findings = { failure: 'its driver crashed or hung', explained: false };
  child.on('message', (message: Findings) => (found = message));
  await once(child, 'close');
  return judge(device, found);
}

function judge(device: Device, found: Findings): DeviceCheck {
  if ('difference' in found && found.difference <= TOLERANCE) return found;
  if ('failure' in found && found.explained) throw new HonyakuError('device', found.failure);
  const problem = 'failure' in found ? found.failure : `its gradients are off by ${found.difference.toPrecision(2)}`;
  const cure = 'update its driver, or use another device';
  throw new HonyakuError('device', `The device ${device} failed its self-check (${problem}); ${cure}.`);
}

/** Spares a machine with no card the seconds that the checks take. `/dev/dxg` is the card under WSL. */
function mayExist(device: Gpu): boolean {
  if (process.platform !== 'linux') return device === 'webgpu' || process.platform === 'win32';
  return ['/dev/nvidiactl', '/dev/dxg', ...(device === 'webgpu' ? ['/dev/dri'] : [])].some((path) => existsSync(path));
}

export const likelyGpus = () => GPUS.filter(mayExist);

const describeSpeed = ({ speed }: DeviceCheck) =>
  `it multiplies matrices at ${Number(speed.toPrecision(2))}× the CPU's speed`;

/**
 * For `auto`, the first of the candidates that passes its check and beats the CPU, or else the CPU.
 * Any other device is checked, and is an error if it does not work.
 */
export async function chooseDevice(wanted: Device | 'auto', tried = likelyGpus()): Promise<DeviceChoice> {
  if (wanted === 'cpu') return { device: wanted, reason: 'as asked', passedOver: [] };
  if (wanted !== 'auto') return { device: wanted, reason: describeSpeed(await checkDevice(wanted)), passedOver: [] };
  const passedOver: string[] = [];
  for (const device of tried) {
    try {
      const check = await checkDevice(device);
      if (check.speed >= WORTHWHILE_SPEED) return { device, reason: describeSpeed(check), passedOver };
      passedOver.push(`The device ${device} is too slow: ${describeSpeed(check)}.`);
    } catch (error) {
      passedOver.push((error as Error).message);
    }
  }
  return {
    device: 'cpu',
    reason: tried.length > 0 ? 'no GPU both works and is faster' : 'no GPU was found',
    passedOver,
  };
}
