import { availableParallelism, cpus, totalmem } from 'node:os';
import { checkGradients, matMul, runtimeVersions, softmax } from '@honyaku/engine';
import { version } from '../version.js';

/** Throws unless a small compiled graph's gradients match finite differences. */
async function checkEngine(): Promise<void> {
  const x = { data: new Float32Array(16).map((_, index) => Math.sin(index)), shape: [4, 4] };
  await checkGradients(({ x }) => softmax(matMul(x, x)), { x });
}

export async function doctorCommand(): Promise<void> {
  const show = (name: string, value: string | number) => console.log(`${name.padEnd(15)}${value}`);
  show('Honyaku', version);
  show('Node', `${process.versions.node} on ${process.platform} ${process.arch}`);
  show('TensorFlow.js', runtimeVersions.tfjs);
  show('ONNX Runtime', runtimeVersions.onnxRuntime ?? 'unknown');
  show('Memory', `${(totalmem() / 2 ** 30).toFixed(1)} GiB`);
  show('Threads', availableParallelism());
  await checkEngine();
  show('Devices', `cpu (${cpus()[0]?.model.trim() ?? process.arch}): passed a gradient check`);
}
