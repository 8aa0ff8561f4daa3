import { add, mapValues, mul, sumOfSquares, valueAndGradients, type Tensors } from '@honyaku/engine';
import type { Network } from '../model/network.js';
import { joinGroups, takeGroup } from '../named-groups.js';
import { Forward, type Regularisation } from '../network/forward.js';
import type { Part } from '../optimizer/parts.js';

// The stages of a step. Their groups of tensors start with "$", which keeps them apart from a batch's passes.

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

export const shardGroup = (shard: number) => `$shard${shard}`;

/** A part's gradients: the sum of those that each shard of the batch gave. */
function totalGradients(inputs: Tensors, shards: number): Tensors {
  const each = Array.from({ length: shards }, (_, shard) => takeGroup(inputs, shardGroup(shard)));
  return each.reduce((totals, next) => mapValues(totals, (total, name) => add(total, next[name])));
}

/** From the shards' gradients to `$squares`, a part's share of the squared norm. */
export function normFunction(shards: number) {
  return (inputs: Tensors): Tensors => ({
    $squares: Object.values(totalGradients(inputs, shards))
      .map(sumOfSquares)
      .reduce((total, next) => add(total, next)),
  });
}

/** From the shards' gradients, the `$clipping` factor and `$scalars` to a part's next `$weights` and `$state`. */
export function updateFunction({ optimizer }: Part, shards: number) {
  return (inputs: Tensors): Tensors => {
    const { weights, state } = optimizer.apply({
      weights: takeGroup(inputs, '$weights'),
      gradients: mapValues(totalGradients(inputs, shards), (gradient) => mul(gradient, inputs.$clipping)),
      state: takeGroup(inputs, '$state'),
      scalars: takeGroup(inputs, '$scalars'),
    });
    return joinGroups({ $weights: weights, $state: state });
  };
}
