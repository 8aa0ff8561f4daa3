import { HonyakuError } from '@honyaku/common';
import * as tf from '@tensorflow/tfjs-core';
import type { HostTensor, Tensor } from '../host-tensor.js';
import { add } from './elementwise.js';
import { primitive } from './primitive.js';

/**
 * The most for a weight, and also for the sum of each pair of neighbours: AVX2 adds a pair's two products in 16 bits,
 * which larger ones would overflow. That keeps about half a bit more than halving every weight would.
 */
const WEIGHT_PEAK = 127;

export interface Int8Matrix {
  data: Int8Array; // [in, out]
  scales: Float32Array; // [out]
}

/** Rounds a weight `[out, in]`, or the given `outputs` of it, with a scale for each output. */
export function quantise({ data: weights, shape: [all, width] }: HostTensor, outputs?: Int32Array): Int8Matrix {
  const count = outputs?.length ?? all;
  const data = new Int8Array(width * count);
  const scales = new Float32Array(count);
  for (let output = 0; output < count; output++) {
    const start = (outputs?.[output] ?? output) * width;
    let peak = 0;
    for (let i = 0; i < width; i++) {
      const weight = weights[start + i];
      peak = Math.max(peak, Math.abs(weight), i % 2 === 1 ? Math.abs(weight + weights[start + i - 1]) : 0);
    }
    scales[output] = peak / WEIGHT_PEAK;
    const factor = peak && WEIGHT_PEAK / peak;
    for (let i = 0; i < width; i++) data[i * count + output] = Math.floor(weights[start + i] * factor + 0.5);
  }
  return { data, scales };
}

/**
 * `linear` in 8-bit integers, on the CPU and with no gradient. Each row of `x` is rounded on a scale of its own, so its
 * result is the same whatever is beside it. Rows known to be `nonNegative` keep one more bit.
 */
export function linearInt8(x: Tensor, { data, scales }: Int8Matrix, bias?: Tensor, nonNegative = false): Tensor {
  const shape = [data.length / scales.length, scales.length];
  const [levels, zero] = nonNegative ? [255, 0] : [127, 128];
  const product = primitive({
    fixed: [x],
    shape: () => [x.shape[0], scales.length],
    eager() {
      const step = tf.div(tf.max(tf.abs(x), 1, true), levels);
      const whole = tf.matMul(tf.round(tf.divNoNan(x, step)), tf.tensor(Float32Array.from(data), shape));
      return tf.mul(tf.mul(whole, tf.tensor(scales)), step);
    },
    lower(graph, [x]) {
      if (graph.device !== 'cpu')
        throw new HonyakuError('device', `The device ${graph.device} cannot run int8; use the cpu.`);
      const step = graph.constant(Float32Array.of(1 / levels), []);
      const zeroPoint = graph.constant(Uint8Array.of(zero), []);
      const peak = graph.node('ReduceMax', [nonNegative ? x : graph.node('Abs', [x]), graph.integers([1])]); // [rows, 1]
      // A row of zeros becomes any whole numbers at all, which its peak of zero then cancels.
      const rounded = graph.node('QuantizeLinear', [graph.node('Div', [x, peak]), step, zeroPoint]);
      const operands = [rounded, graph.constant(data, shape), step, graph.constant(scales, [scales.length]), zeroPoint];
      // The op would take the peaks itself, but it rounds otherwise when there is only one.
      return graph.node('Mul', [graph.node('com.microsoft.MatMulIntegerToFloat', operands), peak]);
    },
  });
  return bias ? add(product, bias) : product;
}
