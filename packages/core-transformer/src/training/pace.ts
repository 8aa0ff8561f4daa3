import type { LossTerm } from '../model/plugin.js';
import type { RunState } from '../run/state.js';
import { learningRateAt, termsAt } from './schedule.js';
import type { Moment } from './stepper.js';

/** Unless told otherwise, validation comes after each tenth of the run, but within these numbers of steps. */
const VALIDATION = { share: 0.1, leastSteps: 100, mostSteps: 2000 };
/** The end of a run takes about this many greedy validations: the last weights, the average, and a beam search. */
const VALIDATIONS_TO_FINISH = 5;

/** How far a run has come, from 0 to 1: by steps, or by the clock if that is further. It never goes back. */
export function progressOf({ plan, progress, secondsToPrepare, lastValidation }: RunState, steps: number, now: number) {
  const allowed = (plan.maxMinutes ?? Infinity) * 60;
  // However slow the preparation was, an untrained model is of no use, so training gets half of the time.
  const forTraining = Math.max(allowed - secondsToPrepare - VALIDATIONS_TO_FINISH * lastValidation.took, allowed / 2);
  return Math.min(1, Math.max(progress, steps / plan.maxSteps, (now - secondsToPrepare) / forTraining));
}

export function isValidationDue({ plan, step, progress, lastValidation: last }: RunState, now: number): boolean {
  if (progress >= 1) return true;
  if (plan.validateEvery !== undefined) return step % plan.validateEvery === 0;
  // On the clock, an early validation tells how long the end will take, but a large dev set must not eat the time.
  const onTheClock = plan.maxMinutes !== undefined;
  if (onTheClock && now - last.endedAt < 20 * last.took) return false;
  const part = (share: number) => Math.floor(share / VALIDATION.share + 1e-9);
  const steps = step - last.step;
  return (
    steps >= VALIDATION.mostSteps ||
    ((onTheClock || steps >= VALIDATION.leastSteps) && part(progress) > part(last.progress))
  );
}

/** The next step, and up to `most` in all, as far as no validation or new phase comes between them. */
export function nextMoments(
  state: RunState,
  losses: Record<string, LossTerm>,
  { now, secondsPerStep, most }: { now: number; secondsPerStep: number; most: number },
): Moment[] {
  const moments: Moment[] = [];
  const phaseOf = (progress: number) => termsAt(losses, progress).length;
  const ahead = { ...state };
  let time = now;
  do {
    const step = ++ahead.step;
    // The middle of the step, so that neither the first nor the last has a rate of 0.
    const progress = progressOf(ahead, step - 0.5, time);
    if (moments.length > 0 && phaseOf(progress) !== phaseOf(moments[0].progress)) break;
    moments.push({ step, update: ++ahead.updates, progress, rate: learningRateAt(state.plan, step, progress) });
    ahead.progress = progressOf(ahead, step, (time += secondsPerStep));
  } while (moments.length < most && !isValidationDue(ahead, time));
  return moments;
}
