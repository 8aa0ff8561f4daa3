import type { ContextSettings } from './options.js';

const inverseSigmoid = (k: number, epoch: number) => k / (k + Math.exp(epoch / k));

/** With no `k`, this one's curve is stretched over the run, so that it crosses a half after a third of it. */
const USUAL_K = 5;
const USUAL_EPOCHS = 3 * USUAL_K * Math.log(USUAL_K);

/** The chance that a training example gets the reference as its context, and not the first pass. Epochs count from 0. */
export function referenceChance(
  { mode, referenceShare = 0.5, k }: Pick<ContextSettings, 'mode' | 'referenceShare' | 'k'>,
  { epoch, progress }: { epoch: number; progress: number },
): number {
  if (mode !== 'curriculum') return { reference: 1, machine: 0, mix: referenceShare }[mode];
  return k === undefined ? inverseSigmoid(USUAL_K, progress * USUAL_EPOCHS) : inverseSigmoid(k, epoch);
}
