import { deriveSeed } from '@honyaku/common';
import { createProgram, hostScalar, mapValues, sizeOfShape } from '@honyaku/engine';
import type { Execution, HostTensors, Program } from '@honyaku/engine';
import { batchInputs } from '../data/batch.js';
import type { Example } from '../data/example.js';
import type { Network } from '../model/network.js';
import type { Weights } from '../model/parameters.js';
import { joinGroups, takeGroup } from '../named-groups.js';
import { adamW } from '../optimizer/adamw.js';
import { muon } from '../optimizer/muon.js';
import type { Optimizer } from '../optimizer/optimizer.js';
import type { Plan } from './options.js';
import { termsAt, weightAt } from './schedule.js';
import { gradientsFunction, updateFunction } from './step-functions.js';

export type StepOptions = Pick<
  Plan,
  'optimizer' | 'weightDecay' | 'clip' | 'dropout' | 'attentionDropout' | 'labelSmoothing' | 'seed'
>;

/** What a step changes. A step returns new tensors, and leaves those that it was given as they were. */
export interface Learner {
  weights: Weights;
  optimizerState: Weights;
}

export interface Moment {
  /** Counts from 1. */
  step: number;
  /** Counts from 1, and leaves out the steps that were skipped. */
  update: number;
  progress: number;
  rate: number;
}

export interface StepResult {
  /** Absent if a loss or the gradient was not finite. */
  learner?: Learner;
  /** Each term's mean, before its weight. */
  losses: Record<string, number>;
  gradientNorm: number;
}

function addInto(totals: HostTensors, parts: HostTensors): void {
  for (const [name, { data }] of Object.entries(totals)) {
    const part = parts[name].data;
    for (let i = 0; i < data.length; i++) data[i] += part[i];
  }
}

/** Takes training steps: the gradients of one or more batches, then one update. */
export class Stepper {
  private readonly optimizer: Optimizer;
  private readonly programs = new Map<'gradients' | 'update' | 'fused', Program>();
  private terms: string[] = [];

  constructor(
    private readonly network: Network,
    private readonly options: StepOptions,
    private readonly execution: Execution = {},
  ) {
    const { parameters } = network;
    const shapes = mapValues(parameters, ({ shape }) => shape);
    this.optimizer =
      options.optimizer === 'muon' ? muon(parameters, options.weightDecay) : adamW(shapes, options.weightDecay);
  }

  start(weights: Weights): Learner {
    const zeros = (shape: number[]) => ({ data: new Float32Array(sizeOfShape(shape)), shape });
    return { weights, optimizerState: mapValues(this.optimizer.stateShapes, zeros) };
  }

  /** The gradients of a step's whole loss, with no update. */
  async gradients(weights: Weights, batches: Example[][], moment: Pick<Moment, 'step' | 'progress'>) {
    const { inputsFor, meansOf } = await this.prepare(weights, batches, moment);
    const program = this.program('gradients');
    const totals = await program.run(inputsFor(0));
    for (let index = 1; index < batches.length; index++) addInto(totals, await program.run(inputsFor(index)));
    return { losses: meansOf(totals), gradients: takeGroup(totals, '$gradients') as Weights };
  }

  async step({ weights, optimizerState }: Learner, batches: Example[][], moment: Moment): Promise<StepResult> {
    const scalars = mapValues(this.optimizer.scalars(moment.rate, moment.update), hostScalar);
    const updating = joinGroups({ $weights: weights, $state: optimizerState, $scalars: scalars });
    let outputs: HostTensors;
    let losses: StepResult['losses'];
    if (batches.length === 1) {
      const { inputsFor, meansOf } = await this.prepare(weights, batches, moment);
      outputs = await this.program('fused').run({ ...inputsFor(0), ...updating });
      losses = meansOf(outputs);
    } else {
      const summed = await this.gradients(weights, batches, moment);
      outputs = await this.program('update').run({ ...joinGroups({ $gradients: summed.gradients }), ...updating });
      losses = summed.losses;
    }
    const gradientNorm = outputs.$norm.data[0];
    if (![gradientNorm, ...Object.values(losses)].every(Number.isFinite)) return { losses, gradientNorm };
    const next = outputs as Weights;
    const learner = { weights: takeGroup(next, '$weights'), optimizerState: takeGroup(next, '$state') };
    return { learner, losses, gradientNorm };
  }

  /** Frees the runtime's memory. A later step compiles again. */
  async dispose(): Promise<void> {
    await Promise.all([...this.programs.values()].map((program) => program.dispose()));
    this.programs.clear();
  }

  private async prepare(weights: Weights, batches: Example[][], { step, progress }: Pick<Moment, 'step' | 'progress'>) {
    const { network } = this;
    const terms = termsAt(network.losses, progress);
    if (terms.join() !== this.terms.join()) await this.dispose();
    this.terms = terms;
    const examples = batches.flat();
    const countOf = (name: string) =>
      examples.reduce((total, example) => total + network.losses[name].count(example), 0);
    const counts = Object.fromEntries(terms.map((name) => [name, countOf(name)]));
    const perCount = (value: number, name: string) => (counts[name] > 0 ? value / counts[name] : 0);
    const scales = mapValues(counts, (_, name) => hostScalar(perCount(weightAt(network.losses[name], progress), name)));
    return {
      inputsFor: (index: number): HostTensors => ({
        ...batchInputs(network, batches[index]),
        ...joinGroups({ $weights: weights, $scales: scales }),
        $seed: { data: Int32Array.of(deriveSeed(this.options.seed, 'dropout', step, index) >>> 1), shape: [] },
      }),
      meansOf: (outputs: HostTensors) =>
        mapValues(takeGroup(outputs, '$sums'), ({ data }, name) => perCount(data[0], name)),
    };
  }

  private program(kind: 'gradients' | 'update' | 'fused'): Program {
    const gradients = gradientsFunction(this.network, this.terms, this.options);
    const update = updateFunction(this.optimizer, this.options.clip);
    const fused: typeof update = (inputs) => {
      const found = gradients(inputs);
      return { ...joinGroups({ $sums: takeGroup(found, '$sums') }), ...update({ ...inputs, ...found }) };
    };
    const program = this.programs.get(kind) ?? createProgram({ gradients, update, fused }[kind], this.execution);
    this.programs.set(kind, program);
    return program;
  }
}
