import { hostScalar, Lanes, mapValues, sizeOfShape } from '@honyaku/engine';
import type { Execution, HostTensors, TensorFunction } from '@honyaku/engine';
import type { Cluster } from '../cluster/cluster.js';
import { Exchange } from '../cluster/exchange.js';
import type { Parameter, Weights } from '../model/parameters.js';
import { joinGroups, takeGroup } from '../named-groups.js';
import { optimizerParts, type Part } from '../optimizer/parts.js';
import { total } from '../total.js';
import type { Plan } from './options.js';
import { clippedUpdateFunction, normFunction, shardGroup, updateFunction } from './step-functions.js';

/** What steps change. */
export interface Learner {
  weights: Weights;
  /** Absent before the first step. */
  optimizerState?: Weights;
}

export interface Update {
  rate: number;
  /** Counts from 1, and leaves out the steps that were skipped. */
  update: number;
}

/** Makes the inputs of one run, when its turn comes. */
export type Run = () => HostTensors;

interface Arrangement {
  /** Each lane takes a shard of every batch, then updates a part of the weights. A single lane keeps its gradients. */
  lanes: number;
  /** Its ranks share the parts out in the same way, so each keeps only its own parts' optimiser state. */
  cluster?: Cluster;
}

const zeros = (shape: number[]) => ({ data: new Float32Array(sizeOfShape(shape)), shape });
const only = <Value>(all: Record<string, Value>, names: string[]) =>
  Object.fromEntries(names.map((name) => [name, all[name]]));

function addInto(totals: HostTensors, parts: HostTensors): HostTensors {
  for (const [name, { data }] of Object.entries(totals)) {
    const part = parts[name].data;
    for (let i = 0; i < data.length; i++) data[i] += part[i];
  }
  return totals;
}

const joined = <Value>(records: Record<string, Value>[]) => Object.assign({}, ...records) as Record<string, Value>;

/** One process's copy of the weights, and its share of the optimiser's state. They stay in its lanes, and so on its device. */
export class Replica {
  private readonly lanes: Lanes;
  private readonly parts: (Part & Record<'norm' | 'update', TensorFunction>)[];
  private readonly clippedUpdate: TensorFunction;
  private readonly exchanges?: { gradients: Exchange; weights: Exchange; state: () => Exchange };
  private weightNames: string[] = [];
  /** The latest gradients, shard by shard, while they are on the host. */
  private shards: HostTensors[] = [];

  constructor(
    private readonly trained: Record<string, Parameter>,
    options: Pick<Plan, 'optimizer' | 'weightDecay' | 'clip'>,
    { lanes, cluster }: Arrangement,
    private readonly execution: Execution,
  ) {
    const shards = cluster ? 1 : lanes;
    const all = optimizerParts(trained, lanes * (cluster?.size ?? 1), options, lanes === 1);
    const partsOf = (rank: number) => all.slice(rank * lanes, (rank + 1) * lanes);
    this.lanes = new Lanes(lanes, execution);
    this.parts = partsOf(cluster?.rank ?? 0).map((part) => ({
      ...part,
      norm: normFunction(part, shards),
      update: updateFunction(part, shards),
    }));
    if (cluster) {
      const exchangeOf = (shapesOf: (part: Part) => Record<string, number[]>) =>
        new Exchange(
          cluster,
          Array.from({ length: cluster.size }, (_, rank) => joined(partsOf(rank).map(shapesOf))),
        );
      const shapesOf = ({ names }: Part) => mapValues(only(trained, names), ({ shape }) => shape);
      this.exchanges = {
        gradients: exchangeOf(shapesOf),
        weights: exchangeOf(shapesOf),
        state: () => exchangeOf(({ optimizer }) => optimizer.stateShapes),
      };
    }
    this.clippedUpdate = clippedUpdateFunction(this.parts[0], options.clip);
  }

  async load({ weights, optimizerState }: Learner): Promise<void> {
    this.weightNames = Object.keys(weights);
    const gradients = this.parts.length === 1 ? mapValues(this.trained, ({ shape }) => zeros(shape)) : {};
    await this.inEachLane((lane, { optimizer }) => {
      const $state = mapValues(optimizer.stateShapes, (shape, name) => optimizerState?.[name] ?? zeros(shape));
      return this.lanes.lend(lane, joinGroups({ $weights: weights, $state, [shardGroup(0)]: gradients }));
    });
  }

  weights(): Promise<Weights> {
    return this.read(0, '$weights', this.weightNames);
  }

  async optimizerState(): Promise<Weights> {
    const each = await this.inEachLane((lane, { optimizer }) =>
      this.read(lane, '$state', Object.keys(optimizer.stateShapes)),
    );
    return this.exchanges?.state().gather(joined(each)) ?? joined(each);
  }

  /** Finds the gradients of each lane's runs, in place of the last ones, and gives each run's `$sums`. */
  async backward(gradients: TensorFunction, runs: Run[][]): Promise<HostTensors[][]> {
    const { lanes, execution } = this;
    this.shards = [];
    if (execution.device === 'cuda') return lanes.repeat(0, [{ fn: gradients, runs: runs[0].map((run) => run()) }], 1);
    return this.inEachLane(async (lane) => {
      const sums: HostTensors[] = [];
      for (const run of runs[lane]) {
        const [, outputs] = await Promise.all([lanes.hold(lane, run()), lanes.run(lane, 'gradients', gradients)]);
        sums.push(joinGroups({ $sums: takeGroup(outputs, '$sums') }));
        const found = takeGroup(outputs, '$gradients');
        if (this.parts.length > 1) this.shards[lane] = lane in this.shards ? addInto(this.shards[lane], found) : found;
      }
      return sums;
    });
  }

  /** The latest gradients on the host, summed over the lanes and ranks. They last until the next call. */
  async gatherGradients(): Promise<HostTensors> {
    const { parts, shards, trained } = this;
    const own = parts.length > 1 ? shards.reduce(addInto) : await this.read(0, shardGroup(0), Object.keys(trained));
    const whole = this.exchanges?.gradients.sum(own) ?? own;
    this.shards = [whole];
    return whole;
  }

  /** This rank's share of the latest gradients' squared norm. It must come before `update`, as it hands each lane those of its part. */
  async squaredNorm(): Promise<number> {
    const { lanes } = this;
    const shards = this.shards.splice(0);
    const squares = await this.inEachLane(async (lane, { names, norm }) => {
      if (names.length === 0) return 0;
      const own = joinGroups(Object.fromEntries(shards.map((shard, index) => [shardGroup(index), only(shard, names)])));
      await this.give(lane, own);
      const { $squares } = await lanes.run(lane, 'norm', norm);
      return $squares.data[0];
    });
    return total(squares);
  }

  async update(clipping: number, moment: Update): Promise<void> {
    const { lanes } = this;
    const scalars = () => ({ ...this.scalars(moment), $clipping: hostScalar(clipping) });
    const isAlone = this.parts.length === 1 && !this.exchanges;
    const each = await this.inEachLane(async (lane, { names, update }) => {
      if (names.length === 0) return {};
      await Promise.all([lanes.hold(lane, scalars()), lanes.run(lane, 'update', update)]);
      return isAlone ? {} : this.read(lane, '$weights', names);
    });
    const fresh = this.exchanges?.weights.gather(joined(each)) ?? joined(each);
    await this.inEachLane((lane) => {
      const others = Object.fromEntries(Object.entries(fresh).filter(([name]) => !(name in each[lane])));
      return this.give(lane, joinGroups({ $weights: others }));
    });
  }

  /**
   * Takes whole steps in one call of a single lane, and gives each step's `$sums` and gradient norm. If any of those
   * is not finite, none of the steps changes anything.
   */
  async stepsInOneCall(gradients: TensorFunction, steps: { runs: Run[]; moment: Update }[]) {
    const stages = [
      { fn: gradients, runs: steps.flatMap(({ runs }) => runs.map((run) => run())) },
      { fn: this.clippedUpdate, runs: steps.map(({ moment }) => this.scalars(moment)) },
    ];
    const areFinite = (results: HostTensors[][]) =>
      results.flat().every((result) => Object.values(result).every(({ data }) => Number.isFinite(data[0])));
    const [sums, norms] = await this.lanes.repeat(0, stages, steps.length, areFinite);
    return steps.map(({ runs }, step) => ({
      sums: [sums.slice(step * runs.length, (step + 1) * runs.length)],
      gradientNorm: Math.sqrt(norms[step].$squares.data[0]),
    }));
  }

  close(): Promise<void> {
    return this.lanes.close();
  }

  /** An exchange uses its memory again. Any other tensor has one taker, which may keep it. */
  private give(lane: number, tensors: HostTensors): Promise<void> {
    return this.exchanges ? this.lanes.lend(lane, tensors) : this.lanes.store(lane, tensors);
  }

  private scalars({ rate, update }: Update): HostTensors {
    return joinGroups({ $scalars: mapValues(this.parts[0].optimizer.scalars(rate, update), hostScalar) });
  }

  /** After a failure too, every lane is at rest before anything else is asked of it. */
  private async inEachLane<Result>(task: (lane: number, part: Replica['parts'][number]) => Promise<Result>) {
    const tasks = this.parts.map((part, lane) => task(lane, part));
    await Promise.allSettled(tasks);
    return Promise.all(tasks);
  }

  private async read(lane: number, group: string, names: string[]): Promise<Weights> {
    const inGroup = names.map((name) => `${group}/${name}`);
    return takeGroup(await this.lanes.read(lane, inGroup), group) as Weights;
  }
}
