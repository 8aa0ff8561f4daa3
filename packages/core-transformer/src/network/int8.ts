import { linearInt8, quantise, type Int8Matrix } from '@honyaku/engine';
import type { Model } from '../model/network.js';
import type { Multiply } from './forward.js';

/** For a matrix with fewer weights, rounding the rows costs more than the quicker product saves. */
const LEAST_WEIGHTS = 2 ** 16;

/** Multiplies by the larger matrices in 8-bit integers. Each is rounded once, when it is first used. */
export function int8Products({ network, weights }: Model): Multiply {
  const rounded = new Map<string, Int8Matrix>();
  return (rows, name, bias, outputs) => {
    const weight = weights[name];
    if ((outputs?.length ?? weight.shape[0]) * weight.shape[1] < LEAST_WEIGHTS) return undefined;
    const key = `${name} ${outputs?.join()}`;
    if (!rounded.has(key)) rounded.set(key, quantise(weight, outputs));
    const followsRelu = network.shape.activation === 'relu' && /^[^.]+\.\d+\.feedForward\.out\.weight$/.test(name);
    return linearInt8(rows, rounded.get(key)!, bias, followsRelu);
  };
}
