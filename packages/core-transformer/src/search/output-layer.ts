import {
  add,
  concat,
  constant,
  expandDims,
  gather,
  gatherColumns,
  logSoftmax,
  matMul,
  topK,
  transpose,
} from '@honyaku/engine';
import type { Tensor, Tensors } from '@honyaku/engine';
import { HIDDEN } from '../data/layout.js';
import type { Forward } from '../network/forward.js';
import type { PassOutput } from '../network/stack.js';
import { LISTED, type DecoderPlan } from './decoder-plan.js';

const vector = (data: Float32Array | Int32Array) => constant({ data, shape: [data.length] });

/** The output layer's part for each sentence's own tokens, `listed` `[sentence, listed]`, with their padding hidden. */
export function listedRows({ pass }: DecoderPlan, forward: Forward, { listed, listedPadding }: Tensors): Tensors {
  const { weight, bias } = forward.vocabularyLayer(pass.language);
  return {
    [LISTED.weight]: gather(weight, listed),
    [LISTED.bias]: bias ? add(gather(bias, listed), listedPadding) : listedPadding,
  };
}

/**
 * Over the common tokens and the sentence's own, `[sentence, row, common + listed]`. One list for the whole batch would
 * be a plainer product, but a sentence's probabilities would then depend on its neighbours.
 */
function shortlisted(
  { common, single }: DecoderPlan,
  output: PassOutput,
  remembered: (name: string) => Tensor,
): Tensor {
  const { forward, states, layout } = output;
  const bySentence = (rows: Tensor) => gather(rows, layout.bySentence.rowOfCell);
  const [queries, weights] = [bySentence(states), remembered(LISTED.weight)];
  // With several rows the other way round, the runtime would repack the weights, and round by how threads share them.
  const products = single
    ? matMul(queries, weights, { transposeB: true })
    : transpose(matMul(weights, queries, { transposeB: true }), [0, 2, 1]);
  const own = add(products, expandDims(remembered(LISTED.bias), 1));
  return logSoftmax(concat([bySentence(forward.logits(output, common)), own], 2));
}

/** A step's `gains` for each row, and with `plan.best` the `tokens` that the first of them belong to. */
export function nextChoices(plan: DecoderPlan, output: PassOutput, remembered: (name: string) => Tensor): Tensors {
  if (plan.common) return { gains: shortlisted(plan, output, remembered) };
  const gains = output.forward.logProbabilities(output); // [rows, vocabulary]
  if (!plan.best) return { gains };
  const { count, always, banned } = plan.best;
  const hiding = new Float32Array(plan.vocabularySize);
  for (const token of [...always, ...banned]) hiding[token] = HIDDEN;
  const { values, indices } = topK(add(gains, vector(hiding)), count);
  return { gains: concat([values, gatherColumns(gains, vector(always))], 1), tokens: indices };
}
