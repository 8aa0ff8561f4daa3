import type { Tensor } from '@huggingface/transformers';

/** One position's part of `[row, position, vocabulary]`, not copied. */
export function logitsAt({ data, dims: [, positions, size] }: Tensor, row: number, position: number): Float32Array {
  const start = (row * positions + position) * size;
  return (data as Float32Array).subarray(start, start + size);
}

/** What to take from a logit to make it a log-probability. */
export function logSumExp(logits: Float32Array): number {
  let [most, sum] = [-Infinity, 0];
  for (let i = 0; i < logits.length; i++) if (logits[i] > most) most = logits[i];
  for (let i = 0; i < logits.length; i++) sum += Math.exp(logits[i] - most);
  return most + Math.log(sum);
}
