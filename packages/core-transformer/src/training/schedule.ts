import type { LossTerm } from '../model/plugin.js';
import type { Plan } from './options.js';

/** Unless told otherwise, warm-up ends after this share of the run or this many steps, whichever comes first. */
const WARMUP_SHARE = 0.1;
const WARMUP_STEPS = 4000;

/** The learning rate of a step, which counts from 1. */
export function learningRateAt(plan: Plan, step: number, progress: number): number {
  const { learningRate, warmupSteps, decay } = plan;
  // How many warm-ups' worth of the run lie behind.
  const warmups =
    warmupSteps === undefined
      ? Math.max(progress / WARMUP_SHARE, step / WARMUP_STEPS)
      : step / Math.max(warmupSteps, 1);
  const decayed = { linear: 1 - progress, 'inverse-sqrt': Math.max(warmups, 1) ** -0.5, none: 1 }[decay];
  return learningRate * Math.min(warmups, 1) * decayed;
}

/** The loss terms that have started. A phase lasts while they stay the same. */
export function termsAt(losses: Record<string, LossTerm>, progress: number): string[] {
  return Object.keys(losses).filter((name) => (losses[name].from ?? 0) <= progress);
}

export function weightAt({ weight = 1 }: LossTerm, progress: number): number {
  return typeof weight === 'number' ? weight : weight(progress);
}
