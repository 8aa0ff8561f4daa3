import { settings } from './settings.js';

/**
 * Weights for the jump between the positions that neighbouring words translate. A far jump is one of two or more
 * positions, and its weight decays with its length. `anywhere` adds to every jump.
 */
export type Jumps = Record<'farBack' | 'back' | 'stay' | 'on' | 'farOn' | 'anywhere', number>;

/** They favour no direction, since a language may keep the other's order or reverse it. */
export const FIRST_JUMPS: Jumps = { farBack: 1, back: 2, stay: 2, on: 2, farOn: 1, anywhere: 0.5 };

const KINDS = Object.keys(FIRST_JUMPS) as (keyof Jumps)[];

/** The weight that one kind gives to a jump, for a weight of 1. */
function reach(kind: keyof Jumps, distance: number): number {
  const far = (length: number) => (length < 2 ? 0 : settings.jumpDecay ** (length - 2));
  if (kind === 'farBack') return far(-distance);
  if (kind === 'farOn') return far(distance);
  return kind === 'anywhere' ? 1 : Number(distance === { back: -1, stay: 0, on: 1 }[kind]);
}

/** Writes, for each position, one over the total weight of the jumps from there. */
export function normalize(jumps: Jumps, positions: number, out: Float64Array): void {
  out.fill(jumps.stay + jumps.anywhere * positions, 0, positions);
  for (let room = 1, far = 0; room < positions; room++) {
    out[room] += jumps.back + jumps.farBack * far;
    out[positions - 1 - room] += jumps.on + jumps.farOn * far;
    far = far * settings.jumpDecay + 1;
  }
  for (let i = 0; i < positions; i++) out[i] = 1 / out[i];
}

/** The jumps that were seen, and the jumps that were open from the same positions. */
export class JumpCounts {
  private readonly taken = new Map<number, number>();
  /** For each distance, the sum of the normalisers of the positions that it was open from. */
  private readonly open = new Map<number, number>();

  constructor(private readonly jumps: Jumps) {}

  /** `partners` holds the position that each word translates, or -1. */
  add(partners: number[], positions: number): void {
    const path = partners.filter((position) => position >= 0);
    const { taken, open } = this;
    const normalizers = new Float64Array(positions);
    normalize(this.jumps, positions, normalizers);
    for (let step = 1; step < path.length; step++) {
      const from = path[step - 1];
      taken.set(path[step] - from, (taken.get(path[step] - from) ?? 0) + 1);
      for (let to = 0; to < positions; to++) open.set(to - from, (open.get(to - from) ?? 0) + normalizers[from]);
    }
  }

  /** Scales each weight by how often its kind was taken, over how often it was expected. */
  improved(): Jumps {
    const { jumps } = this;
    const weight = (distance: number) => KINDS.reduce((sum, kind) => sum + jumps[kind] * reach(kind, distance), 0);
    const improved = { ...jumps };
    for (const kind of KINDS) {
      // Starting from 1 keeps a weight from vanishing on a handful of pairs.
      let taken = 1;
      let expected = 1;
      for (const [distance, n] of this.taken) taken += (n * jumps[kind] * reach(kind, distance)) / weight(distance);
      for (const [distance, sum] of this.open) expected += sum * jumps[kind] * reach(kind, distance);
      improved[kind] *= taken / expected;
    }
    return improved;
  }
}
