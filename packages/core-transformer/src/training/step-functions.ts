import { add, mapValues, mul, valueAndGradients, type Tensors } from '@honyaku/engine';
import type { Network } from '../model/network.js';
import { joinGroups, takeGroup } from '../named-groups.js';
import { Forward, type Regularisation } from '../network/forward.js';
import { clippingFactor, gradientNorm, type Optimizer } from '../optimizer/optimizer.js';

// The two halves of a step. Their groups of tensors start with "$", which keeps them apart from a batch's passes.

/** From `$weights`, a batch, `$seed` and each term's `$scales` to the `$gradients` and each term's `$sums`. */
export function gradientsFunction(network: Network, terms: string[], rates: Omit<Regularisation, 'seed'>) {
  return (inputs: Tensors): Tensors => {
    const weights = takeGroup(inputs, '$weights');
    const scales = takeGroup(inputs, '$scales');
    const { values, gradients } = valueAndGradients(() => {
      const forward = new Forward(network, weights, inputs, { ...rates, seed: inputs.$seed });
      const sums = Object.fromEntries(terms.map((name) => [name, network.losses[name].sum(forward)]));
      const loss = terms.map((name) => mul(sums[name], scales[name])).reduce((total, term) => add(total, term));
      return { ...joinGroups({ $sums: sums }), loss };
    }, weights);
    return joinGroups({ $sums: takeGroup(values, '$sums'), $gradients: gradients });
  };
}

/** From `$weights`, `$gradients`, `$state` and `$scalars` to the next `$weights` and `$state`, and the `$norm`. */
export function updateFunction(optimizer: Optimizer, clip: number) {
  return (inputs: Tensors): Tensors => {
    const raw = takeGroup(inputs, '$gradients');
    const norm = gradientNorm(raw);
    const factor = clip > 0 ? clippingFactor(norm, clip) : undefined;
    const { weights, state } = optimizer.apply({
      weights: takeGroup(inputs, '$weights'),
      gradients: factor ? mapValues(raw, (gradient) => mul(gradient, factor)) : raw,
      state: takeGroup(inputs, '$state'),
      scalars: takeGroup(inputs, '$scalars'),
    });
    return { ...joinGroups({ $weights: weights, $state: state }), $norm: norm };
  };
}
