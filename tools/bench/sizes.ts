import type { ParallelRecord } from '@honyaku/corpus';
import { corpora } from './corpora.js';
import type { Comparison } from './table.js';

/** Pairs in the small and the large input. Work that runs a model takes a share of each. */
export const SIZES = [200, 20_000];

/** Raw Wikipedia sentences, long and with markup of their own, which no default was tuned to. */
export async function samplePairs(): Promise<ParallelRecord[]> {
  const usable = ({ source, target }: ParallelRecord) => source.trim() && target.trim() && target.length < 400;
  return (await corpora.kyoto()).filter(usable).slice(-SIZES[1]);
}

/** A second system's output: each target less one word. */
export const reworded = (pairs: ParallelRecord[]) =>
  pairs.map(({ source, target }) => ({ source, target: target.replace(/ \w+/, '') }));

export interface Timing {
  lines: number;
  seconds: number;
  megabytes?: number;
}

/** With no peer, a ratio below 1 shows work that grows faster than its input. */
export function growth(name: string, [small, large]: Timing[]): Comparison {
  return {
    case: name,
    peer: 'its small input',
    lines: `${small.lines}, ${large.lines.toLocaleString('en')}`,
    'small, s': small.seconds,
    'large, s': large.seconds,
    ...(large.megabytes && { 'large, MB': large.megabytes }),
    ratio: large.lines / large.seconds / (small.lines / small.seconds),
  };
}
