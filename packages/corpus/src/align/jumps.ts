import { settings } from './settings.js';

/**
 * The weight of each kind of jump between the positions that neighbouring words translate: two or more back, one back,
 * none, one on, two or more on. A long jump's weight decays with its length, which lets a running sum stand for all of
 * them, so a step costs the sentence's length and not its square.
 */
export type Jumps = readonly number[];

export const FIRST_JUMPS: Jumps = [1, 1, 1, 1, 1];

/**
 * Sets `to[i]` to the sum over `k` of `from[k]` times the weight of the jump from `k` to `i`, for `i` below `length`.
 * The weights reversed give the transposed product.
 */
export function spread(from: Float64Array, to: Float64Array, length: number, jumps: Jumps): void {
  const farBack = jumps[0];
  const back = jumps[1];
  const stay = jumps[2];
  const on = jumps[3];
  const farOn = jumps[4];
  const decay = settings.jumpDecay;
  let near = 0;
  let far = 0;
  for (let i = 0; i < length; i++) {
    const here = from[i];
    to[i] = stay * here + on * near + farOn * far;
    far = far * decay + near;
    near = here;
  }
  near = far = 0;
  for (let i = length - 1; i >= 0; i--) {
    to[i] += back * near + farBack * far;
    far = far * decay + near;
    near = from[i];
  }
}

/** How often each kind of jump was taken, and how often the present weights expect it from the same positions. */
export class JumpCounts {
  readonly taken = FIRST_JUMPS.map(() => 1);
  readonly expected = FIRST_JUMPS.map(() => 1);

  improve(jumps: Jumps): Jumps {
    return jumps.map((weight, kind) => (weight * this.taken[kind]) / this.expected[kind]);
  }
}
