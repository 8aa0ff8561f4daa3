import { hostScalar, mapValues, type HostTensors, type TensorFunction } from '@honyaku/engine';
import { batchInputs } from '../data/batch.js';
import type { Example } from '../data/example.js';
import type { Network } from '../model/network.js';
import { joinGroups } from '../named-groups.js';
import { total } from '../total.js';
import type { Plan } from './options.js';
import type { Run } from './replica.js';
import { termsAt, weightAt } from './schedule.js';
import { shardsOf, type Sharing } from './shards.js';
import { gradientsFunction, keeping } from './step-functions.js';

export interface When {
  /** Counts from 1. */
  step: number;
  progress: number;
}

/** The weighted sum of the loss terms. Each is a mean over a whole step, however the step is shared out. */
export class Objective {
  private phase?: { terms: string[]; adds: boolean; gradients: TensorFunction };

  constructor(
    private readonly network: Network,
    private readonly trained: string[],
    private readonly options: Pick<Plan, 'dropout' | 'attentionDropout' | 'labelSmoothing' | 'seed'>,
  ) {}

  /** This process's runs for a step, and how their sums become its share of the losses. */
  prepare(batches: Example[][], { step, progress }: When, sharing: Sharing) {
    const { network } = this;
    const { terms, gradients } = this.phaseAt(progress, sharing.lanes, batches.length * sharing.pieces);
    const examples = batches.flat();
    const counts = Object.fromEntries(
      terms.map((name) => [name, total(examples.map((each) => network.losses[name].count(each)))]),
    );
    const perCount = (value: number, name: string) => (counts[name] > 0 ? value / counts[name] : 0);
    const scales = mapValues(counts, (_, name) => perCount(weightAt(network.losses[name], progress), name));
    const shards = shardsOf(batches, sharing, this.options.seed, step);
    const runs = shards.map((inLane) =>
      inLane.map(({ examples, seed, filler }, index): Run => () => ({
        ...batchInputs(network, examples),
        ...joinGroups({ $scales: mapValues(scales, (scale) => hostScalar(filler ? 0 : scale)) }),
        $seed: { data: Int32Array.of(seed), shape: [] },
        $carry: hostScalar(Math.min(index, 1)),
      })),
    );
    const lossesFrom = (sums: HostTensors[][]) => {
      const counted = sums.flatMap((inLane, lane) => inLane.filter((_, index) => !shards[lane][index].filler));
      return mapValues(counts, (_, name) => perCount(total(counted.map((run) => run[`$sums/${name}`].data[0])), name));
    };
    return { gradients, runs, lossesFrom };
  }

  /** Each phase has a graph of its own, in which the terms that have not started cost nothing. */
  private phaseAt(progress: number, lanes: number, runs: number) {
    const terms = termsAt(this.network.losses, progress);
    // A graph that adds also serves a lone run, so it is never recorded again for one.
    const adds = lanes === 1 && (runs > 1 || this.phase?.adds === true);
    if (this.phase?.terms.length === terms.length && this.phase.adds === adds) return this.phase;
    const gradients = gradientsFunction(this.network, this.trained, terms, this.options);
    return (this.phase = { terms, adds, gradients: lanes === 1 ? keeping(gradients, adds) : gradients });
  }
}
