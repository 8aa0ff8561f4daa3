import { HonyakuError, isHonyakuError } from '@honyaku/common';
import { isEager, type Execution } from '@honyaku/engine';
import type { Cluster } from '../cluster/cluster.js';
import type { Example } from '../data/example.js';
import type { Network } from '../model/network.js';
import type { Report } from './events.js';
import { trainableParameters } from './freeze.js';
import { Objective, type When } from './objective.js';
import type { Plan } from './options.js';
import { Replica, type Learner, type Update } from './replica.js';
import type { Sharing } from './shards.js';

/** The count is fixed, whatever the threads, as it shapes the sums. */
const CPU_LANES = 2;
const CUDA_STEPS_IN_CALL = 256;

export type StepOptions = Pick<
  Plan,
  'optimizer' | 'weightDecay' | 'clip' | 'dropout' | 'attentionDropout' | 'labelSmoothing' | 'seed' | 'freeze'
>;

export interface StepContext extends Execution {
  /** The processes that share each step. */
  cluster?: Cluster;
  /** The most steps in one call of the runtime. The default is 256 on CUDA, where a call copies every weight, or else 1. */
  stepsInCall?: number;
  onEvent?: Report;
}

export type Moment = When & Update;

export interface Step {
  batches: Example[][];
  moment: Moment;
}

export interface StepResult {
  /** False, with nothing changed, if a loss or the gradient is not finite. */
  taken: boolean;
  /** Each term's mean, before its weight. */
  losses: Record<string, number>;
  gradientNorm: number;
}

export const isOutOfMemory = (error: unknown) => isHonyakuError(error) && error.code === 'memory';

function resultOf(losses: StepResult['losses'], gradientNorm: number): StepResult {
  return { taken: [gradientNorm, ...Object.values(losses)].every(Number.isFinite), losses, gradientNorm };
}

const afterSkips = ({ batches, moment }: Step, skips: number) => ({
  batches,
  moment: { ...moment, update: moment.update - skips },
});

/** Takes training steps: the gradients of one or more batches, then one update. In a cluster, every rank must. */
export class Stepper {
  /** How many steps it is worth giving to `steps` at once. */
  readonly stepsInCall: number;
  private readonly replica: Replica;
  private readonly objective: Objective;
  private readonly sharing: Sharing;

  constructor(
    network: Network,
    private readonly options: StepOptions,
    protected readonly context: StepContext = {},
  ) {
    const { cluster, device = 'cpu', stepsInCall } = context;
    const oneByOne = cluster !== undefined || isEager(context) || device === 'webgpu';
    if (oneByOne && (stepsInCall ?? 1) > 1) {
      throw new HonyakuError('option', 'stepsInCall needs one process that compiles for cpu or cuda; leave it out.');
    }
    this.stepsInCall = stepsInCall ?? (device === 'cuda' && !oneByOne ? CUDA_STEPS_IN_CALL : 1);
    const lanes = device === 'cpu' && this.stepsInCall === 1 ? CPU_LANES : 1;
    const trained = trainableParameters(network, options.freeze);
    this.objective = new Objective(network, Object.keys(trained), options);
    this.sharing = { rank: cluster?.rank ?? 0, ranks: cluster?.size ?? 1, lanes, pieces: 1 };
    this.replica = new Replica(trained, options, { lanes, cluster }, context);
  }

  load(learner: Learner): Promise<void> {
    return this.replica.load(learner);
  }

  weights() {
    return this.replica.weights();
  }

  async learner(): Promise<Required<Learner>> {
    return { weights: await this.replica.weights(), optimizerState: await this.replica.optimizerState() };
  }

  /** Steps of one phase, each with as many batches. A moment's `update` supposes that none before it is skipped. */
  steps(steps: Step[]): Promise<StepResult[]> {
    return this.take(steps);
  }

  /** The losses of a step, and the gradients of their weighted sum, with no update. */
  async gradients(batches: Example[][], when: When) {
    const losses = await this.backward(batches, when);
    return { losses, gradients: await this.replica.gatherGradients() };
  }

  /** Whether the weights give one example a finite loss, in this process alone. A full device only shows its weights. */
  async isSound(example: Example, when: When): Promise<boolean> {
    const alone = { ...this.sharing, rank: 0, ranks: 1, pieces: 1 };
    const { gradients, runs, lossesFrom } = this.objective.prepare([[example]], when, alone);
    try {
      return Number.isFinite(lossesFrom(await this.replica.backward(gradients, runs)).translation);
    } catch (error) {
      if (!isOutOfMemory(error)) throw error;
      return Object.values(await this.weights()).every(({ data }) => data.every(Number.isFinite));
    }
  }

  close(): Promise<void> {
    return this.replica.close();
  }

  private async take(steps: Step[]): Promise<StepResult[]> {
    const results: StepResult[] = [];
    let [most, skips] = [this.stepsInCall, 0];
    while (results.length < steps.length) {
      const next = steps.slice(results.length, results.length + most).map((step) => afterSkips(step, skips));
      const found = this.stepsInCall > 1 ? await this.inOneCall(next) : [await this.step(next[0])];
      const skipped = found.findIndex(({ taken }) => !taken);
      if (skipped < 0) results.push(...found);
      else if (skipped === 0) results.push(found[0]);
      skips += Number(skipped === 0);
      // A call with a skipped step changes nothing, so those before it are taken again. After it, the run may have diverged.
      most = skipped < 0 ? this.stepsInCall : Math.max(skipped, 1);
    }
    return results;
  }

  private async step({ batches, moment }: Step): Promise<StepResult> {
    const { replica, options, context } = this;
    const losses = context.cluster
      ? (await this.gradients(batches, moment)).losses
      : await this.backward(batches, moment);
    const { squares } = this.overRanks({ squares: await replica.squaredNorm() });
    const result = resultOf(losses, Math.sqrt(squares));
    if (result.taken) await replica.update(Math.min(1, (options.clip || Infinity) / result.gradientNorm), moment);
    return result;
  }

  private async backward(batches: Example[][], when: When): Promise<StepResult['losses']> {
    const losses = await this.withinMemory(batches, async () => {
      const { gradients, runs, lossesFrom } = this.objective.prepare(batches, when, this.sharing);
      return lossesFrom(await this.replica.backward(gradients, runs));
    });
    return this.overRanks(losses);
  }

  private overRanks(shares: Record<string, number>): Record<string, number> {
    if (!this.context.cluster) return shares;
    const sums = Float32Array.from(Object.values(shares));
    this.context.cluster.sum(sums);
    return Object.fromEntries(Object.keys(shares).map((name, index) => [name, sums[index]]));
  }

  private inOneCall(steps: Step[]): Promise<StepResult[]> {
    return this.withinMemory(
      steps.flatMap(({ batches }) => batches),
      async () => {
        const prepared = steps.map(({ batches, moment }) => ({
          ...this.objective.prepare(batches, moment, this.sharing),
          moment,
        }));
        const inLane = prepared.map(({ runs, moment }) => ({ runs: runs[0], moment }));
        const results = await this.replica.stepsInOneCall(prepared[0].gradients, inLane);
        return results.map(({ sums, gradientNorm }, index) => resultOf(prepared[index].lossesFrom(sums), gradientNorm));
      },
    );
  }

  /** Cuts the batches ever finer until they fit. That changes no option, so the run's checkpoint stays its own. */
  private async withinMemory<Result>(batches: Example[][], attempt: () => Promise<Result>): Promise<Result> {
    try {
      return await attempt();
    } catch (cause) {
      if (!isOutOfMemory(cause)) throw cause;
      const full = `The device ${this.context.device ?? 'cpu'} ran out of memory`;
      const advice = 'a lower training.batchTokens and a higher training.accumulate';
      if (batches.every(({ length }) => length <= this.sharing.pieces)) {
        const cure =
          'free its memory and run the same command, which resumes, or start anew with a smaller model or training.maxLength';
        throw new HonyakuError('memory', `${full}, even on one sentence at a time; ${cure}.`, { cause });
      }
      const message = `${full}, so each batch now runs in ${(this.sharing.pieces *= 2)} pieces. Give new runs ${advice}.`;
      this.context.onEvent?.({ type: 'notice', message });
      return this.withinMemory(batches, attempt);
    }
  }
}
