import { selectHead, type Forward, type Layout, type Side } from '@honyaku/core-transformer';
import {
  add,
  cast,
  div,
  expandDims,
  greater,
  logSoftmax,
  maskedSum,
  matMul,
  mean,
  mul,
  neg,
  pick,
  softmax,
  square,
  sub,
  sum,
  toGrid,
  type Tensor,
} from '@honyaku/engine';
import type { HeadPair, SyntaxHead } from './heads.js';
import type { SynchronousSettings } from './options.js';

/** Keeps a row that carries nothing over from dividing by zero. */
const LEAST_SUM = 1e-6;

/** The feature that holds each piece's head. */
export const headFeature = (language: Side) => `syncsyntax.${language}Head`;

const attentionOf = (forward: Forward, { pass, layer }: SyntaxHead) => forward.pass(pass).attention[layer].self;

/** `[tokens]` to `[sentence, 1, query, 1]`, with zeros for padding. */
const byQuery = (values: Tensor, { bySentence }: Layout) => expandDims(toGrid(expandDims(values, 1), bySentence), 1);

/** Minus the log of the weight that each piece gives its head. A decoder is not asked for a head that is yet to come. */
export function dependencyLoss(forward: Forward, head: SyntaxHead): Tensor {
  const site = forward.site(head.pass);
  const { layout } = site;
  const { values, present } = site.feature(headFeature(head.language));
  const heads = cast(values, 'float32');
  const asked =
    site.pass.role === 'decoder' ? mul(present, sub(1, greater(heads, cast(layout.positions, 'float32')))) : present;
  const logWeights = logSoftmax(selectHead(attentionOf(forward, head).scores, head.head)); // [sentence, 1, query, key]
  const [wanted, mask] = [mul(heads, asked), asked].map((rows) => sum(byQuery(rows, layout), -1)); // [sentence, 1, query]
  return neg(maskedSum(pick(logWeights, cast(wanted, 'int32')), mask));
}

/** Each is `[sentence, 1, query, key]`. */
export interface Attended {
  source: Tensor;
  cross: Tensor;
  target: Tensor;
}

/** The squared difference between the target's arcs, and the source's as the cross-attention carries them over. */
export function synchronyError(
  { source, cross, target }: Attended,
  { mask, futureBias }: Pick<Layout, 'mask' | 'futureBias'>,
  normalise: SynchronousSettings['normalise'],
): Tensor {
  const carried = matMul(matMul(cross, source), cross, { transposeB: true }); // [sentence, 1, target, target]
  const past = () => mul(carried, greater(futureBias, -1));
  const expected = {
    softmax: () => softmax(add(carried, futureBias)),
    sum: (visible = past()) => div(visible, add(sum(visible, -1, true), LEAST_SUM)),
    none: past,
  }[normalise]();
  return maskedSum(sum(square(sub(expected, target)), -1), expandDims(mask, 1));
}

export function synchronyLoss(
  forward: Forward,
  { encoder, decoder, cross }: HeadPair,
  { crossLayer, normalise }: Required<Pick<SynchronousSettings, 'crossLayer' | 'normalise'>>,
): Tensor {
  const [source, target] = [encoder, decoder].map((head) => selectHead(attentionOf(forward, head).weights, head.head));
  const { attention, layout } = forward.pass(decoder.pass);
  const attended = { source, target, cross: mean(attention[crossLayer][cross].weights, 1, true) };
  return synchronyError(attended, layout, normalise);
}
