import { HonyakuError, Random } from '@honyaku/common';
import type { Execution } from './execution.js';
import { valueAndGradients } from './gradients.js';
import type { HostTensor, HostTensors, Tensor, Tensors } from './host-tensor.js';
import { mul } from './ops/elementwise.js';
import { sum } from './ops/reduce.js';
import { reshape, reshapeLike } from './ops/shape.js';
import { createProgram, runOnce } from './program.js';

export interface GradientCheck extends Execution {
  /** The inputs to check. The default is every float32 one. */
  variables?: string[];
  /** How far each element moves, on average. Smaller steps cross fewer kinks, and drown sooner in rounding. */
  step?: number;
  /** The error allowed, as a share of the gradient's norm. */
  tolerance?: number;
  /** Random directions tried for each variable. */
  directions?: number;
}

const PROBE = 'gradient-check.probe';
/** How far float32 rounding may move the function's value, as a share of its norm. */
const ROUNDING = 1e-6;

function dot(a: ArrayLike<number>, b: ArrayLike<number>): number {
  let total = 0;
  for (let i = 0; i < a.length; i++) total += a[i] * b[i];
  return total;
}

/**
 * Checks a function's gradients against central finite differences, and throws an error that names the first variable
 * whose gradient is wrong. Returns each variable's relative error.
 *
 * It moves a whole variable along a random direction and reduces the result with random weights, so a few runs cover
 * every element, even at training sizes.
 */
export async function checkGradients(
  fn: (inputs: Tensors) => Tensor,
  inputs: HostTensors,
  options: GradientCheck = {},
): Promise<Record<string, number>> {
  const { step = 3e-3, tolerance = 5e-3, directions = 2 } = options;
  const variables =
    options.variables ?? Object.keys(inputs).filter((name) => inputs[name].data instanceof Float32Array);
  const random = new Random('gradient check');
  const normals = (length: number) => Float32Array.from({ length }, () => random.normal());
  const flat = (tensors: Tensors) => reshape(fn(tensors), [-1]);
  const forward = createProgram((tensors) => ({ value: flat(tensors) }), options);
  try {
    const value = (await forward.run(inputs)).value.data;
    const probe = { data: normals(value.length), shape: [value.length] };
    const gradients = await analyticGradients(flat, inputs, variables, probe, options);
    const rounding = (ROUNDING * Math.sqrt(dot(value, value))) / step;

    const errors: Record<string, number> = {};
    for (const name of variables) {
      const gradient = gradients[name].data;
      const scale = Math.sqrt(dot(gradient, gradient)) + rounding / tolerance;
      for (let trial = 0; trial < directions; trial++) {
        const direction = normals(gradient.length);
        const probeAt = async (distance: number) => {
          const data = Float32Array.from(inputs[name].data, (x, i) => x + distance * direction[i]);
          return dot((await forward.run({ ...inputs, [name]: { ...inputs[name], data } })).value.data, probe.data);
        };
        const measured = ((await probeAt(step)) - (await probeAt(-step))) / (2 * step);
        const claimed = dot(gradient, direction);
        errors[name] = Math.max(errors[name] ?? 0, measured === claimed ? 0 : Math.abs(measured - claimed) / scale);
        if (!(errors[name] <= tolerance)) {
          const message = `The gradient of ${name} gives a slope of ${claimed}, but finite differences give ${measured}.`;
          throw new HonyakuError('graph', message);
        }
      }
    }
    return errors;
  } finally {
    await forward.dispose();
  }
}

function analyticGradients(
  flat: (inputs: Tensors) => Tensor,
  inputs: HostTensors,
  variables: string[],
  probe: HostTensor,
  execution: Execution,
): Promise<HostTensors> {
  const backward = (tensors: Tensors) => {
    const loss = () => {
      const value = flat(tensors);
      return { loss: sum(mul(value, reshapeLike(tensors[PROBE], value))) };
    };
    return valueAndGradients(loss, Object.fromEntries(variables.map((name) => [name, tensors[name]]))).gradients;
  };
  return runOnce(backward, { ...inputs, [PROBE]: probe }, execution);
}
