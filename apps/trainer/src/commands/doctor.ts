import { availableParallelism, cpus, totalmem } from 'node:os';
import { checkDevice, GPUS, runtimeVersions, type DeviceCheck } from '@honyaku/engine';
import { version } from '../version.js';

const show = (name: string, value: string | number) => console.log(`${name.padEnd(15)}${value}`);

function describeGpu({ difference, speed }: DeviceCheck): string {
  const verdict = speed < 0.5 ? '; it may be a software renderer' : '';
  return `passed: gradients within ${difference.toExponential(0)} of the CPU's, at ${Number(speed.toPrecision(2))}× its speed${verdict}`;
}

export async function doctorCommand(): Promise<void> {
  show('Honyaku', version);
  show('Node', `${process.versions.node} on ${process.platform} ${process.arch}`);
  show('TensorFlow.js', runtimeVersions.tfjs);
  show('ONNX Runtime', runtimeVersions.onnxRuntime ?? 'unknown');
  show('Memory', `${(totalmem() / 2 ** 30).toFixed(1)} GiB`);
  show('Threads', availableParallelism());
  const { difference } = await checkDevice('cpu');
  const processor = cpus()[0]?.model.trim() ?? process.arch;
  show('cpu', `passed: gradients within ${difference.toExponential(0)} of the eager path's, on ${processor}`);
  for (const device of GPUS) show(device, await checkDevice(device).then(describeGpu, (error: Error) => error.message));
}
