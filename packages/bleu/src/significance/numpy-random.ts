// NumPy's default generator, so that a seed draws the very resamples that it draws in sacreBLEU.

const TWO_TO_32 = 2 ** 32;
const MULTIPLIER = 0x2360ed051fc65da44385df649fccf645n;

/** 32-bit words, the least significant first. */
const toWords = (value: bigint) =>
  Uint32Array.from([0n, 32n, 64n, 96n], (shift) => Number(BigInt.asUintN(32, value >> shift)));
const [M0, M1, M2, M3] = /* @__PURE__ */ toWords(MULTIPLIER);

/** NumPy's SeedSequence: eight well-mixed words from a seed below 2^53. */
function expandSeed(seed: number): number[] {
  const fold = (value: number) => (value ^ (value >>> 16)) >>> 0;
  const hasher = (constant: number, step: number) => (value: number) =>
    fold(Math.imul(value ^ constant, (constant = Math.imul(constant, step))));
  const hashIn = hasher(0x43b0d7e5, 0x931e8875);
  const pool = [seed >>> 0, Math.floor(seed / TWO_TO_32), 0, 0].map(hashIn);
  for (let from = 0; from < 4; from++) {
    for (let to = 0; to < 4; to++) {
      if (from !== to) pool[to] = fold(Math.imul(0xca01f9dd, pool[to]) - Math.imul(0x4973f715, hashIn(pool[from])));
    }
  }
  return [...pool, ...pool].map(hasher(0x8b51f9dd, 0x58f38ded));
}

/** What an exact sum of products carries past 32 bits, given the sum as a rounded double and its true low word. */
const carry = (rounded: number, low: number) => Math.floor((rounded - low) / TWO_TO_32 + 0.5);

/** PCG64 (XSL RR), on 32-bit words because BigInt is many times slower. */
export class NumpyRandom {
  private readonly state: Uint32Array;
  private readonly increment: Uint32Array;
  /** Each step gives two words. */
  private readonly output = new Uint32Array(2);
  private outputUsed = 2;
  private bits = 0;
  private bitsLeft = 0;

  constructor(seed: number) {
    const words = expandSeed(seed).map(BigInt);
    const join = (at: number) => (words[at + 1] << 96n) | (words[at] << 64n) | (words[at + 3] << 32n) | words[at + 2];
    const increment = (join(4) << 1n) | 1n;
    this.increment = toWords(increment);
    this.state = toWords((increment + join(0)) * MULTIPLIER + increment);
  }

  private step(): void {
    const { state, increment, output } = this;
    const { imul } = Math;
    const s0 = state[0];
    const s1 = state[1];
    const s2 = state[2];
    state[0] = imul(s0, M0) + increment[0];
    const add1 = carry(s0 * M0 + increment[0], state[0]) + increment[1];
    state[1] = imul(s0, M1) + imul(s1, M0) + add1;
    const add2 = carry(s0 * M1 + s1 * M0 + add1, state[1]) + increment[2];
    state[2] = imul(s0, M2) + imul(s1, M1) + imul(s2, M0) + add2;
    const add3 = carry(s0 * M2 + s1 * M1 + s2 * M0 + add2, state[2]) + increment[3];
    state[3] = imul(s0, M3) + imul(s1, M2) + imul(s2, M1) + imul(state[3], M0) + add3;

    // The halves of the state are folded together and rotated right by its top six bits.
    const swap = state[3] >>> 31;
    const turn = (state[3] >>> 26) & 31;
    const low = state[swap] ^ state[2 + swap];
    const high = state[1 - swap] ^ state[3 - swap];
    output[0] = (low >>> turn) | ((high << 1) << (31 - turn));
    output[1] = (high >>> turn) | ((low << 1) << (31 - turn));
    this.outputUsed = 0;
  }

  private word(): number {
    if (this.outputUsed === 2) this.step();
    return this.output[this.outputUsed++];
  }

  /** As `Generator.choice(bound)`: Lemire's method, which rejects the few words that would bias the result. */
  below(bound: number): number {
    for (;;) {
      const word = this.word();
      const low = Math.imul(word, bound) >>> 0;
      if (low >= bound || low >= TWO_TO_32 % bound) return carry(word * bound, low);
    }
  }

  /** As one element of `Generator.integers(2, size, dtype=bool)`. */
  bit(): number {
    if (this.bitsLeft === 0) {
      this.bits = this.word() | 0;
      this.bitsLeft = 32;
    }
    return (this.bits >>> (32 - this.bitsLeft--)) & 1;
  }
}
