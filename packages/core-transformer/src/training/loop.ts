import { setImmediate } from 'node:timers/promises';
import { HonyakuError } from '@honyaku/common';
import type { BatchStream } from '../data/batch-stream.js';
import type { Model } from '../model/network.js';
import type { Weights } from '../model/parameters.js';
import type { RunFolder } from '../run/run-folder.js';
import type { FinalResult, RunState } from '../run/state.js';
import type { SearchOptions } from '../search/options.js';
import type { Definition } from '../storage/model-folder.js';
import { averageWeights } from './average.js';
import type { Report, TrainingResult } from './events.js';
import { isValidationDue, nextMoments, progressOf } from './pace.js';
import { termsAt } from './schedule.js';
import type { Step, Stepper, StepResult } from './stepper.js';
import { isBetter, type DevScores, type Validator } from './validation.js';

const MOST_SKIPPED_IN_A_ROW = 10;
/** How long a call that takes many steps should last: enough to pay for its copying, and still answer a signal soon. */
const CALL_SECONDS = 10;
const GREEDY = { beam: 1 };

/** Steps after which the caller looks at the model. */
export interface Visits {
  steps: readonly number[];
  /** Awaited before the step's validation and checkpoint, even if it was skipped. What it throws ends the run. */
  visit: (moment: { step: number; seconds: number; model: Model }) => void | Promise<void>;
}

export interface LoopParts {
  definition: Definition;
  folder: RunFolder;
  stepper: Stepper;
  batches: BatchStream;
  validate: Validator['validate'];
  visits?: Visits;
  report: Report;
  /** The run's clock, in seconds. */
  now: () => number;
  checkpointSeconds: number;
}

/** The one training loop. */
export class TrainingLoop {
  /** Tries the weights on one example of the latest step. */
  private probe?: () => Promise<boolean>;
  private secondsPerStep = Infinity;

  constructor(
    private readonly parts: LoopParts,
    private readonly state: RunState,
  ) {}

  async run(signal?: AbortSignal): Promise<TrainingResult> {
    const { state } = this;
    const { now, checkpointSeconds } = this.parts;
    while (!this.reasonToStop()) {
      if (signal?.aborted) return this.interrupt();
      await this.takeSteps();
      await this.visit();
      const validating = isValidationDue(state, now());
      if (validating) await this.validate();
      if (validating || now() - state.seconds >= checkpointSeconds) await this.checkpoint();
      // Lets a signal through, which an eager step would never do.
      await setImmediate();
    }
    return this.finish();
  }

  private reasonToStop(): FinalResult['stopped'] | undefined {
    const { plan, progress, phase, validationsSinceBest } = this.state;
    if (progress >= 1) return 'limit';
    const inLastPhase = phase === termsAt(this.parts.definition.network.losses, 1).length;
    return inLastPhase && validationsSinceBest >= plan.patience ? 'patience' : undefined;
  }

  /** One step, or on some devices several. */
  private async takeSteps(): Promise<void> {
    const { state } = this;
    const { stepper, batches, now, definition, visits } = this.parts;
    const began = now();
    const untilVisit = (visits?.steps ?? []).filter((step) => step > state.step).map((step) => step - state.step);
    const most = Math.min(stepper.stepsInCall, Math.ceil(CALL_SECONDS / this.secondsPerStep), ...untilVisit);
    const steps = nextMoments(state, definition.network.losses, {
      now: began,
      secondsPerStep: this.secondsPerStep,
      most,
    }).map((moment) => ({
      moment,
      epoch: state.position.epoch + 1,
      batches: Array.from({ length: state.plan.accumulate }, () => batches.next(moment.progress)),
    }));
    const results = await stepper.steps(steps);
    this.secondsPerStep = (now() - began) / steps.length;
    steps.forEach((step, index) => this.record(step, results[index], began + (index + 1) * this.secondsPerStep));
  }

  private record(
    { moment, batches, epoch }: Step & { epoch: number },
    { taken, ...figures }: StepResult,
    seconds: number,
  ): void {
    const { state } = this;
    const { stepper, report, definition } = this.parts;
    const { step, rate } = moment;
    this.probe = () => stepper.isSound(batches[0][0], moment);
    state.step = step;
    state.progress = progressOf(state, step, seconds);
    this.enterPhase(termsAt(definition.network.losses, moment.progress).length);
    if (!taken) return this.skip();
    state.updates++;
    state.skippedInARow = 0;
    const tokens = batches.flat().reduce((total, { sequences }) => total + sequences.target.length + 1, 0);
    const tokensPerSecond = Math.round(tokens / this.secondsPerStep);
    report({ type: 'step', step, epoch, progress: state.progress, seconds, rate, tokens, tokensPerSecond, ...figures });
  }

  private async visit(): Promise<void> {
    const { visits, definition, stepper, now } = this.parts;
    const { step } = this.state;
    if (!visits?.steps.includes(step)) return;
    await visits.visit({ step, seconds: now(), model: { ...definition, weights: await stepper.weights() } });
  }

  /** Weights from before a loss term started have not learned it, so they are no longer candidates. */
  private enterPhase(phase: number): void {
    if (phase === this.state.phase) return;
    Object.assign(this.state, { phase, best: undefined, validationsSinceBest: 0, snapshots: [] });
  }

  private skip(): void {
    const { state } = this;
    this.parts.report({ type: 'notice', message: `Skipped step ${state.step}: its loss or gradient is not finite.` });
    if (++state.skippedInARow < Math.min(MOST_SKIPPED_IN_A_ROW, state.plan.maxSteps)) return;
    const cause = `The loss was not finite for ${state.skippedInARow} steps in a row, up to step ${state.step}`;
    throw new HonyakuError('training', `${cause}; lower training.learningRate, or check the plug-ins' losses.`);
  }

  private measure(weights: Weights, search: SearchOptions) {
    return this.parts.validate({ ...this.parts.definition, weights }, search);
  }

  private async validate(): Promise<void> {
    const { state } = this;
    const { step, progress, plan } = state;
    const { folder, report, now } = this.parts;
    const began = now();
    const weights = await this.parts.stepper.weights();
    const scores = await this.measure(weights, GREEDY);
    const best = !state.best || isBetter(scores, state.best, plan.selectBy);
    await folder.saveSnapshot(step, weights);
    if (best) state.best = { step, loss: scores.loss, bleu: scores.bleu };
    state.validationsSinceBest = best ? 0 : state.validationsSinceBest + 1;
    state.snapshots = [...state.snapshots, step].slice(-plan.average);
    state.lastValidation = { step, progress, endedAt: now(), took: now() - began };
    report({ type: 'validation', step, seconds: now(), best, ...scores });
  }

  /**
   * Until a validation has chosen weights, the model is the latest ones, so that the folder is always usable. It is
   * written after the checkpoint, since a model with none could not be resumed.
   */
  private async checkpoint(): Promise<void> {
    const { state } = this;
    const { stepper, definition } = this.parts;
    // An update can leave weights that overflow, and those must not replace the last good ones.
    if (this.probe && !(await this.probe())) return;
    const learner = await stepper.learner();
    state.seconds = this.parts.now();
    await this.parts.folder.saveCheckpoint(learner, state);
    if ((state.best?.step ?? state.step) === state.step)
      await this.parts.folder.saveModel(definition.network, learner.weights);
  }

  private async interrupt(): Promise<TrainingResult> {
    await this.checkpoint();
    const { step, seconds, best } = this.state;
    const result = { stopped: 'interrupted' as const, steps: step, seconds, chosenSteps: [best?.step ?? step] };
    this.parts.report({ type: 'finish', ...result });
    return result;
  }

  /** The best validated weights, or the average of the last few if that does better. */
  private async choose(best: DevScores & { step: number }) {
    const { snapshots, plan } = this.state;
    const load = (step: number) => this.parts.folder.loadSnapshot(step);
    if (snapshots.length > 1) {
      const weights = await averageWeights(snapshots, load);
      if (isBetter(await this.measure(weights, GREEDY), best, plan.selectBy))
        return { weights, chosenSteps: snapshots };
    }
    return { weights: await load(best.step), chosenSteps: [best.step] };
  }

  private async finish(): Promise<TrainingResult> {
    const { folder, stepper, report, now } = this.parts;
    await stepper.close();
    // A run stops only on a validation.
    const { weights, chosenSteps } = await this.choose(this.state.best!);
    await folder.saveModel(this.parts.definition.network, weights);
    const dev = await this.measure(weights, {});
    const result = { stopped: this.reasonToStop()!, steps: this.state.step, seconds: now(), chosenSteps, dev };
    report({ type: 'finish', ...result });
    await folder.finish(result);
    return result;
  }
}
