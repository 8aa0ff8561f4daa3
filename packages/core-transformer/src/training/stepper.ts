import { deriveSeed } from '@honyaku/common';
import { hostScalar, Lanes, mapValues, sizeOfShape } from '@honyaku/engine';
import type { Execution, HostTensors, TensorFunction } from '@honyaku/engine';
import { batchInputs } from '../data/batch.js';
import type { Example } from '../data/example.js';
import { dealEvenly } from '../deal-evenly.js';
import type { Network } from '../model/network.js';
import type { Weights } from '../model/parameters.js';
import { joinGroups, takeGroup } from '../named-groups.js';
import { optimizerParts, type Part } from '../optimizer/parts.js';
import { total } from '../total.js';
import type { Plan } from './options.js';
import { termsAt, weightAt } from './schedule.js';
import { gradientsFunction, normFunction, shardGroup, updateFunction } from './step-functions.js';

/** Each lane takes a shard of every batch, then updates a part of the weights. The count is fixed, as it shapes the sums. */
const LANES = 2;

export type StepOptions = Pick<
  Plan,
  'optimizer' | 'weightDecay' | 'clip' | 'dropout' | 'attentionDropout' | 'labelSmoothing' | 'seed'
>;

/** What steps change. */
export interface Learner {
  weights: Weights;
  /** Absent before the first step. */
  optimizerState?: Weights;
}

export interface Moment {
  /** Counts from 1. */
  step: number;
  /** Counts from 1, and leaves out the steps that were skipped. */
  update: number;
  progress: number;
  rate: number;
}

const zeros = (shape: number[]) => ({ data: new Float32Array(sizeOfShape(shape)), shape });
const copies = (tensors: HostTensors) => mapValues(tensors, (tensor) => ({ ...tensor, data: tensor.data.slice() }));
const only = <Value>(all: Record<string, Value>, names: string[]) =>
  Object.fromEntries(names.map((name) => [name, all[name]]));

/** A target token also passes through cross-attention and the output layer. */
const costOf = ({ sequences: { source, target } }: Example) => source.length + 2 * target.length + 3;

function addInto(totals: HostTensors, parts: HostTensors): HostTensors {
  for (const [name, { data }] of Object.entries(totals)) {
    const part = parts[name].data;
    for (let i = 0; i < data.length; i++) data[i] += part[i];
  }
  return totals;
}

/** Takes training steps: the gradients of one or more batches, then one update. The weights stay in its lanes. */
export class Stepper {
  private readonly lanes: Lanes;
  private readonly parts: (Part & Record<'norm' | 'update', TensorFunction>)[];
  private phase?: { terms: string[]; gradients: TensorFunction };

  constructor(
    private readonly network: Network,
    private readonly options: StepOptions,
    execution?: Execution,
  ) {
    this.lanes = new Lanes(LANES, execution);
    this.parts = optimizerParts(network.parameters, LANES, options).map((part) => ({
      ...part,
      norm: normFunction(LANES),
      update: updateFunction(part, LANES),
    }));
  }

  async load({ weights, optimizerState }: Learner): Promise<void> {
    await this.inEachLane((lane, { optimizer }) => {
      const $state = mapValues(optimizer.stateShapes, (shape, name) => optimizerState?.[name] ?? zeros(shape));
      return this.lanes.hold(lane, copies(joinGroups({ $weights: weights, $state })));
    });
  }

  async weights(): Promise<Weights> {
    return only(await this.read('$weights', ({ names }) => names), Object.keys(this.network.parameters));
  }

  optimizerState(): Promise<Weights> {
    return this.read('$state', ({ optimizer }) => Object.keys(optimizer.stateShapes));
  }

  /** Each loss term's mean, before its weight, and each shard's share of the gradients of the step's whole loss. */
  async gradients(batches: Example[][], { step, progress }: Pick<Moment, 'step' | 'progress'>) {
    const { network, lanes } = this;
    const { terms, gradients } = this.phaseAt(progress);
    const examples = batches.flat();
    const counts = mapValues(only(network.losses, terms), (term) =>
      total(examples.map((example) => term.count(example))),
    );
    const perCount = (value: number, name: string) => (counts[name] > 0 ? value / counts[name] : 0);
    const scales = mapValues(counts, (_, name) => perCount(weightAt(network.losses[name], progress), name));
    const dealt = batches.map((batch) => dealEvenly(batch, LANES, costOf));
    const outputs = await this.inEachLane<HostTensors>(async (lane) => {
      let totals: HostTensors | undefined;
      for (const [index, { [lane]: shard }] of dealt.entries()) {
        if (shard.length === 0) continue;
        const $seed = {
          data: Int32Array.of(deriveSeed(this.options.seed, 'dropout', step, index, lane) >>> 1),
          shape: [],
        };
        const inputs = {
          ...batchInputs(network, shard),
          ...joinGroups({ $scales: mapValues(scales, hostScalar) }),
          $seed,
        };
        const [, found] = await Promise.all([lanes.hold(lane, inputs), lanes.run(lane, 'gradients', gradients)]);
        totals = totals ? addInto(totals, found) : found;
      }
      return totals ?? joinGroups({ $gradients: mapValues(network.parameters, ({ shape }) => zeros(shape)) });
    });
    const sumOf = (name: string) => total(outputs.map((found) => takeGroup(found, '$sums')[name]?.data[0] ?? 0));
    const losses = mapValues(counts, (_, name) => perCount(sumOf(name), name));
    return { losses, shards: outputs.map((found) => takeGroup(found, '$gradients')) };
  }

  /** `taken` is false, and nothing changes, if a loss or the gradient is not finite. */
  async step(batches: Example[][], moment: Moment) {
    const { lanes } = this;
    const { losses, shards } = await this.gradients(batches, moment);
    const squares = await this.inEachLane(async (lane, { names, norm }) => {
      const own = joinGroups(Object.fromEntries(shards.map((shard, index) => [shardGroup(index), only(shard, names)])));
      const [, { $squares }] = await Promise.all([lanes.hold(lane, own), lanes.run(lane, 'norm', norm)]);
      return $squares.data[0];
    });
    const gradientNorm = Math.sqrt(total(squares));
    const taken = [gradientNorm, ...Object.values(losses)].every(Number.isFinite);
    if (taken) await this.update(Math.min(1, (this.options.clip || Infinity) / gradientNorm), moment);
    return { taken, losses, gradientNorm };
  }

  close(): Promise<void> {
    return this.lanes.close();
  }

  private async update(clipping: number, { rate, update: count }: Moment): Promise<void> {
    const { lanes } = this;
    await this.inEachLane(async (lane, { names, optimizer, update }) => {
      const $scalars = mapValues(optimizer.scalars(rate, count), hostScalar);
      const scalars = { ...joinGroups({ $scalars }), $clipping: hostScalar(clipping) };
      await Promise.all([lanes.hold(lane, scalars), lanes.run(lane, 'update', update)]);
      const fresh = names.map((name) => `$weights/${name}`);
      for (const other of this.parts.keys()) if (other !== lane) await lanes.hold(other, await lanes.read(lane, fresh));
    });
  }

  private inEachLane<Result>(task: (lane: number, part: Stepper['parts'][number]) => Promise<Result>) {
    return Promise.all(this.parts.map((part, lane) => task(lane, part)));
  }

  private async read(group: string, namesOf: (part: Part) => string[]): Promise<Weights> {
    const each = await this.inEachLane((lane, part) =>
      this.lanes.read(
        lane,
        namesOf(part).map((name) => `${group}/${name}`),
      ),
    );
    return takeGroup(Object.assign({}, ...each) as Weights, group);
  }

  /** Each phase has a graph of its own, in which the terms that have not started cost nothing. */
  private phaseAt(progress: number) {
    const terms = termsAt(this.network.losses, progress);
    if (this.phase?.terms.length === terms.length) return this.phase;
    return (this.phase = { terms, gradients: gradientsFunction(this.network, terms, this.options) });
  }
}
