import type { Weights } from '../model/parameters.js';

/** The mean of several checkpoints' weights. It loads one at a time, and sums into the first. */
export async function averageWeights<Key>(keys: Key[], load: (key: Key) => Promise<Weights>): Promise<Weights> {
  const mean = await load(keys[0]);
  for (let count = 2; count <= keys.length; count++) {
    for (const [name, { data: next }] of Object.entries(await load(keys[count - 1]))) {
      const { data } = mean[name];
      for (let i = 0; i < data.length; i++) data[i] += (next[i] - data[i]) / count;
    }
  }
  return mean;
}
