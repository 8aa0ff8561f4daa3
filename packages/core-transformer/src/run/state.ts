import { z } from 'zod';
import { FORMAT_VERSION } from '../model/config.js';
import { planSchema, type Plan } from '../training/options.js';

const natural = z.int().min(0);
// JSON has no infinity, which is what a hopeless model's loss may be.
const loss = z.number().catch(Infinity);
const scores = z.object({ loss, bleu: z.number() });
const inDirection = scores.extend({ tokenizer: z.string(), metrics: z.record(z.string(), loss).optional() });

/** Everything besides tensors that a run needs in order to go on exactly as if it had not stopped. */
export const stateSchema = z.strictObject({
  formatVersion: z.literal(FORMAT_VERSION),
  plan: planSchema,
  step: natural,
  updates: natural,
  skippedInARow: natural,
  position: z.strictObject({ epoch: natural, window: natural, batch: natural }),
  progress: z.number(),
  /** The run's clock, which stands still between one start and the next. */
  seconds: z.number(),
  secondsToPrepare: z.number(),
  lastValidation: z.strictObject({ step: natural, progress: z.number(), endedAt: z.number(), took: z.number() }),
  /** How many loss terms had started when `best` and `snapshots` were gathered. */
  phase: natural,
  best: scores.extend({ step: natural }).optional(),
  validationsSinceBest: natural,
  /** The last few validated steps, whose weights are kept for averaging. */
  snapshots: z.array(natural),
  metricsBytes: natural,
});

export type RunState = z.output<typeof stateSchema>;

export function firstState(plan: Plan, seconds: number): RunState {
  return {
    formatVersion: FORMAT_VERSION,
    plan,
    step: 0,
    updates: 0,
    skippedInARow: 0,
    position: { epoch: 0, window: 0, batch: 0 },
    progress: 0,
    seconds,
    secondsToPrepare: seconds,
    lastValidation: { step: 0, progress: 0, endedAt: seconds, took: 0 },
    phase: 0,
    validationsSinceBest: 0,
    snapshots: [],
    metricsBytes: 0,
  };
}

/** `run.json`: which run a folder holds, and once that has ended, how. */
export const runSchema = z.strictObject({
  formatVersion: z.literal(FORMAT_VERSION),
  identity: z.record(z.string(), z.string()),
  result: z
    .strictObject({
      stopped: z.enum(['limit', 'patience']),
      steps: natural,
      seconds: z.number(),
      chosenSteps: z.array(natural),
      dev: scores.extend({ directions: z.record(z.string(), inDirection) }),
    })
    .optional(),
});

export type FinalResult = NonNullable<z.output<typeof runSchema>['result']>;
