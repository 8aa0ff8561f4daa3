import type { HostTensor } from '@honyaku/engine';
import { MAX_POSITIONS, type Shape } from '../model/shape.js';

const tables = new Map<string, HostTensor>();

/** The sinusoidal encoding of every position, `[MAX_POSITIONS, width]`. */
export function positionTable({ width, positions }: Shape): HostTensor {
  return tables.getOrInsertComputed(`${width} ${positions}`, () => {
    const data = new Float32Array(MAX_POSITIONS * width);
    for (let pair = 0; pair < width / 2; pair++) {
      const frequency = 10000 ** ((-2 * pair) / width);
      const [sine, cosine] = positions === 'halves' ? [pair, width / 2 + pair] : [2 * pair, 2 * pair + 1];
      for (let position = 0; position < MAX_POSITIONS; position++) {
        data[position * width + sine] = Math.sin(position * frequency);
        data[position * width + cosine] = Math.cos(position * frequency);
      }
    }
    return { data, shape: [MAX_POSITIONS, width] };
  });
}
