import { Random } from '@honyaku/common';
import type { Device } from '../execution.js';
import { valueAndGradients } from '../gradients.js';
import { sizeOfShape, type HostTensors, type Tensors } from '../host-tensor.js';
import { smoothedCrossEntropy } from '../ops/cross-entropy.js';
import { dropout } from '../ops/dropout.js';
import { add, tanh } from '../ops/elementwise.js';
import { gather } from '../ops/indexing.js';
import { layerNorm } from '../ops/layer-norm.js';
import { linear, matMul } from '../ops/matrix.js';
import { sum } from '../ops/reduce.js';
import { reshape } from '../ops/shape.js';
import { softmax } from '../ops/softmax.js';
import { createProgram, runOnce } from '../program.js';

const [TOKENS, WIDTH, VOCABULARY] = [96, 32, 20];
/** Matrices grow until their products take this many milliseconds, so that the cost of a call no longer counts. */
const LONG_ENOUGH = 40;

const random = new Random('self-check');
const normal = (...shape: number[]) => ({
  data: new Float32Array(sizeOfShape(shape)).map(() => random.normal() / Math.sqrt(shape.at(-1)!)),
  shape,
});

/** A model in miniature, with each kind of op that training uses. */
function gradients({ ids, seed, ...weights }: Tensors): Tensors {
  const { table, dense, scale, shift } = weights;
  const loss = () => {
    const rows = layerNorm(dropout(gather(table, ids), 0.1, seed, 'words'), scale, shift); // [tokens, width]
    const grid = reshape(tanh(linear(rows, dense, shift)), [4, -1, WIDTH]); // [sentence, length, width]
    const mixed = reshape(matMul(softmax(matMul(grid, grid, { transposeB: true })), grid), [-1, WIDTH]);
    return { loss: sum(smoothedCrossEntropy(add(rows, mixed), { weight: table }, ids, 0.1)) };
  };
  return valueAndGradients(loss, weights).gradients;
}

/** The largest difference between two sets of tensors, each as a share of the largest value in the expected one. */
export function relativeDifference(found: HostTensors, expected: HostTensors): number {
  const shares = Object.entries(expected).map(([name, { data }]) => {
    let [gap, largest] = [0, Number.MIN_VALUE];
    for (let i = 0; i < data.length; i++) {
      gap = Math.max(gap, Math.abs(found[name].data[i] - data[i]));
      largest = Math.max(largest, Math.abs(data[i]));
    }
    return gap / largest;
  });
  return Math.max(...shares);
}

async function differenceFromCpu(device: Device): Promise<number> {
  const inputs = {
    ids: { data: new Int32Array(TOKENS).map(() => VOCABULARY * random.uniform()), shape: [TOKENS] },
    seed: { data: Int32Array.of(2 ** 31 - 1), shape: [] },
    table: normal(VOCABULARY, WIDTH),
    dense: normal(WIDTH, WIDTH),
    scale: normal(WIDTH),
    shift: normal(WIDTH),
  };
  // The CPU's own compiled path is held against the eager one.
  const found = await runOnce(gradients, inputs, { device });
  return relativeDifference(found, await runOnce(gradients, inputs, { eager: device === 'cpu' }));
}

async function speedBesideCpu(device: Device): Promise<number> {
  const power = ({ x }: Tensors) => ({ total: sum(Array.from({ length: 9 }, () => x).reduce((a, b) => matMul(a, b))) });
  const programs = [createProgram(power), createProgram(power, { device })];
  let times = [0, 0];
  for (let size = 64; size <= 2048 && Math.max(...times) < LONG_ENOUGH; size *= 2) {
    const inputs = { x: { ...normal(size, size), axes: ['size', 'size'] } };
    times = [];
    for (const program of programs) {
      await program.run(inputs);
      const began = performance.now();
      await program.run(inputs);
      times.push(performance.now() - began);
    }
  }
  for (const program of programs) await program.dispose();
  return times[0] / times[1];
}

export async function selfCheck(device: Device): Promise<{ difference: number; speed: number }> {
  return { difference: await differenceFromCpu(device), speed: device === 'cpu' ? 1 : await speedBesideCpu(device) };
}
