import { linearInt8, quantise, type Int8Matrix } from '@honyaku/engine';
import type { Model } from '../model/network.js';
import type { Multiply } from './forward.js';

/** Multiplies in 8-bit integers. Each matrix is rounded once, when it is first used. */
export function int8Products({ network, weights }: Model): Multiply {
  const rounded = new Map<string, Int8Matrix>();
  return (rows, name, bias, outputs) => {
    const key = `${name} ${outputs?.join()}`;
    const matrix = rounded.getOrInsertComputed(key, () => quantise(weights[name], outputs));
    const followsRelu = network.shape.activation === 'relu' && /^[^.]+\.\d+\.feedForward\.out\.weight$/.test(name);
    return linearInt8(rows, matrix, bias, followsRelu);
  };
}
