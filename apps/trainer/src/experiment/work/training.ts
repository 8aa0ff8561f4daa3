import { rm } from 'node:fs/promises';
import { join } from 'node:path';
import { HonyakuError } from '@honyaku/common';
import { saveModel } from '@honyaku/core-transformer';
import { prepare, trainPrepared } from '../../preludes/index.js';
import type { Options, Task } from '../../preludes/prelude.js';
import type { Workshop } from '../../preludes/workshop.js';
import type { ModelRow } from '../file/rows.js';
import type { Materials } from './materials.js';
import { essentialOptions, modelInputs } from './model-key.js';
import type { Step, Steps } from './step.js';
import { recordOf, startMeter, type Spent, type Trained } from './trained.js';

/** `keep` saves the model of that step into a folder. */
type Visit = (step: number, keep: (folder: string) => Promise<Trained>) => Promise<void>;

/** Ends a replay, which has gone as far as it needs to. */
class Reached extends Error {}

/** The steps at which each training is branched from. Rows that share a training share these too. */
const branchPoints = new WeakMap<Step, Map<number, Step<Trained>>>();

/** One row's training with one seed. */
export class Training {
  readonly step: Step<Trained>;
  private readonly label: string;
  private readonly options: Options;

  constructor(
    private readonly steps: Steps,
    row: ModelRow,
    seed: number,
    readonly materials: Materials,
    private readonly workshop: Workshop,
    /** What it branches from, and the step that makes the model at that point. */
    readonly parent?: { training: Training; model: Step<Trained> },
  ) {
    this.label = `"${row.name}", seed ${seed}`;
    this.options = essentialOptions({ ...materials.task.options, training: { ...row.settings.training, seed } });
    this.step = steps.add({
      ...this.key(),
      kind: 'model',
      label: `train ${this.label}`,
      make: (out) => this.train(out),
    });
  }

  /** The first training in its line of branches. Runs that have the same one share their luck. */
  get root(): Step<Trained> {
    return this.parent?.training.root ?? this.step;
  }

  taskFrom(from = this.parent?.model.folder): Task {
    return { ...this.materials.task, options: { ...this.options, ...(from && { from }) } };
  }

  /** The step that keeps the weights as they are after an update. */
  branchPoint(step: number): Step<Trained> {
    const { inputs, needs } = this.key();
    const label = `keep step ${step} of ${this.label}${this.step.isDone ? ', by training that far again' : ''}`;
    const make = (folder: string) => this.replay(step, folder);
    const point: Step<Trained> = this.steps.add({
      kind: 'branch-point',
      label,
      inputs: { ...inputs, step },
      needs,
      after: this.step,
      make,
    });
    branchPoints.getOrInsert(this.step, new Map()).set(step, point);
    return point;
  }

  private key() {
    return { inputs: modelInputs(this.options, this.materials.hashes), needs: this.parent && [this.parent.model] };
  }

  private async train(out: string): Promise<Trained> {
    const points = branchPoints.get(this.step) ?? new Map<number, Step<Trained>>();
    const wanted = [...points].flatMap(([step, point]) => (point.isDone ? [] : step));
    const spent = await this.run(out, wanted, (step, keep) => points.get(step)!.run(keep));
    return this.record(out, spent);
  }

  /** For a branch that was added after the training had passed its step. The same seed gives the same weights. */
  private async replay(step: number, folder: string): Promise<Trained> {
    const replay = join(folder, 'replay');
    let kept: Trained | undefined;
    if (this.step.result.steps - (this.parent?.model.result.steps ?? 0) >= step) {
      await this.run(replay, [step], async (_, keep) => {
        kept = await keep(folder);
        throw new Reached();
      }).catch((error) => {
        if (!(error instanceof Reached)) throw error;
      });
    }
    await rm(replay, { recursive: true, force: true });
    if (kept) return kept;
    const cure = 'branch earlier, or raise its training.patience';
    throw new HonyakuError('training', `The training of ${this.label} ended before step ${step}; ${cure}.`);
  }

  /** Trains into `out`, and calls `visit` after each of the given steps. */
  private async run(out: string, at: number[], visit: Visit): Promise<Spent> {
    const { preludes, techniques, settled, checkUnchanged } = this.materials;
    const execution = await settled();
    checkUnchanged();
    const task = await prepare(this.taskFrom(), preludes, this.workshop);
    const spent = startMeter(out);
    const { steps, seconds } = await trainPrepared(task, out, {
      ...execution,
      techniques,
      startedAt: performance.now(),
      visits: {
        steps: at,
        visit: ({ step, seconds, model }) =>
          visit(step, (folder) => saveModel(folder, model).then(() => this.record(folder, spent(step, seconds)))),
      },
    });
    return spent(steps, seconds);
  }

  private record(folder: string, spent: Spent): Promise<Trained> {
    return recordOf(folder, this.materials, spent, this.parent?.model.result);
  }
}
