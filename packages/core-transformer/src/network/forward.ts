import { HonyakuError } from '@honyaku/common';
import {
  constant,
  dropout,
  gather,
  linear,
  logSoftmax,
  smoothedCrossEntropy,
  sum,
  type Projection,
  type Tensor,
  type Tensors,
} from '@honyaku/engine';
import { layoutOf } from '../data/layout.js';
import { findPass, type Side } from '../model/architecture.js';
import type { Network } from '../model/network.js';
import { embeddingName } from '../model/parameters.js';
import { projectMemory, type BlockSite, type Memory } from './attention.js';
import { runStack, type MemorySource, type PassOutput, type PassSite } from './stack.js';

/** What training adds to a forward run. */
export interface Regularisation {
  dropout: number;
  attentionDropout: number;
  labelSmoothing: number;
  /** An int32 scalar, new for each batch. */
  seed: Tensor;
}

/** Another way to multiply rows by a named matrix, or by some of its `outputs`. */
export type Multiply = (rows: Tensor, weight: string, bias?: Tensor, outputs?: Int32Array) => Tensor;

/** The network on one batch. A pass runs when something first asks for it, so one that no loss needs costs nothing. */
export class Forward {
  private readonly outputs = new Map<string, PassOutput>();

  constructor(
    readonly network: Network,
    private readonly weights: Tensors,
    private readonly inputs: Tensors,
    private readonly regularisation?: Regularisation,
    private readonly multiply?: Multiply,
  ) {}

  parameter(name: string): Tensor {
    if (name in this.weights) return this.weights[name];
    throw new HonyakuError('option', `There is no parameter "${name}"; declare it in the plug-in's parameters.`);
  }

  /** Applies the parameters `NAME.weight` and, if there is one, `NAME.bias` to rows `[tokens, in]`, for all or some `outputs`. */
  dense(name: string, rows: Tensor, outputs?: Int32Array): Tensor {
    const chosen = (all: Tensor) => (outputs ? gather(all, constant({ data: outputs, shape: [outputs.length] })) : all);
    const weight = this.parameter(`${name}.weight`);
    const bias = this.weights[`${name}.bias`] && chosen(this.weights[`${name}.bias`]);
    return this.multiply?.(rows, `${name}.weight`, bias, outputs) ?? linear(rows, chosen(weight), bias);
  }

  /** Does nothing outside training. `site` must be a name that no other call uses. */
  dropout(x: Tensor, site: string, rate: 'dropout' | 'attentionDropout' = 'dropout'): Tensor {
    return this.regularisation ? dropout(x, this.regularisation[rate], this.regularisation.seed, site) : x;
  }

  /** A side's embedding table, which is also its output layer. */
  vocabularyLayer(side: Side): Projection {
    const name = embeddingName(side, this.network.sharedVocabulary);
    return { weight: this.parameter(`${name}.weight`), bias: this.weights[`${name}.bias`] };
  }

  /** A pass's inputs, without running it. */
  site(name: string): PassSite {
    const pass = findPass(this.network.passes, name);
    const feature = (feature: string) => {
      const [values, present] = ['feature', 'present'].map((kind) => this.inputs[`${name}/${kind}/${feature}`]);
      if (values) return { values, present };
      throw new HonyakuError(
        'option',
        `Declare the feature "${feature}" for "${pass.sequence}" to read it in "${name}".`,
      );
    };
    return { forward: this, pass, layout: layoutOf(this.inputs, name), ids: this.inputs[`${name}/ids`], feature };
  }

  pass(name: string): PassOutput {
    const memoryOf: MemorySource = (site, rows) => {
      if (site.block !== 'self') return this.crossMemory(site);
      const { pass, layout } = site;
      return projectMemory(site, rows, layout, pass.role === 'decoder' ? layout.futureBias : layout.paddingBias);
    };
    return this.outputs.getOrInsertComputed(name, () => runStack(this.site(name), memoryOf));
  }

  /** The keys and values of the pass that a cross-attention block reads. */
  crossMemory(site: BlockSite): Memory {
    const { states, layout } = this.pass(site.pass.memories[site.block]);
    return projectMemory(site, states, layout, layout.paddingBias);
  }

  /** The tokens that a decoder pass should predict, `[tokens]`. */
  targets(name: string): Tensor {
    return this.inputs[`${name}/targets`];
  }

  /** Of the given next tokens, or of all, `[tokens, choices]`. */
  logits({ pass, states }: PassOutput, tokens?: Int32Array): Tensor {
    return this.dense(embeddingName(pass.language, this.network.sharedVocabulary), states, tokens);
  }

  /** Of every next token, `[tokens, vocabulary]`. */
  logProbabilities(output: PassOutput): Tensor {
    return logSoftmax(this.logits(output));
  }

  /** A decoder pass's label-smoothed cross-entropy, summed over its tokens. */
  crossEntropy(name: string): Tensor {
    const { pass, states } = this.pass(name);
    const smoothing = this.regularisation?.labelSmoothing ?? 0;
    return sum(smoothedCrossEntropy(states, this.vocabularyLayer(pass.language), this.targets(name), smoothing));
  }
}
