import {
  add,
  constant,
  div,
  mapValues,
  mul,
  onlyWhere,
  relu,
  sqrt,
  sub,
  sumOfSquares,
  valueAndGradients,
} from '@honyaku/engine';
import type { TensorFunction, Tensors } from '@honyaku/engine';
import type { Network } from '../model/network.js';
import { joinGroups, takeGroup } from '../named-groups.js';
import { Forward, type Regularisation } from '../network/forward.js';
import type { Part } from '../optimizer/parts.js';
import { stack, stacksOfState, unstack } from '../optimizer/stacks.js';

// The stages of a step. Their groups of tensors start with "$", which keeps them apart from a batch's passes.

/** From `$weights`, a batch, `$seed` and each term's `$scales` to the `$gradients` of `trained` and each term's `$sums`. */
export function gradientsFunction(
  network: Network,
  trained: string[],
  terms: string[],
  rates: Omit<Regularisation, 'seed'>,
): TensorFunction {
  return (inputs) => {
    const weights = takeGroup(inputs, '$weights');
    const scales = takeGroup(inputs, '$scales');
    const { values, gradients } = valueAndGradients(
      () => {
        const forward = new Forward(network, weights, inputs, { ...rates, seed: inputs.$seed });
        const sums = Object.fromEntries(terms.map((name) => [name, network.losses[name].sum(forward)]));
        const loss = terms.map((name) => mul(sums[name], scales[name])).reduce((total, term) => add(total, term));
        return { ...joinGroups({ $sums: sums }), loss };
      },
      Object.fromEntries(trained.map((name) => [name, weights[name]])),
    );
    return joinGroups({ $sums: takeGroup(values, '$sums'), $gradients: gradients });
  };
}

export const shardGroup = (shard: number) => `$shard${shard}`;

/** Leaves the gradients in the first shard's group. If it `adds`, they join what is there when `$carry` is 1. */
export function keeping(gradients: TensorFunction, adds: boolean): TensorFunction {
  return (inputs) => {
    const outputs = gradients(inputs);
    const earlier = takeGroup(inputs, shardGroup(0));
    const totals = mapValues(takeGroup(outputs, '$gradients'), (x, name) =>
      adds ? add(onlyWhere(earlier[name], inputs.$carry), x) : x,
    );
    return joinGroups({ $sums: takeGroup(outputs, '$sums'), [shardGroup(0)]: totals });
  };
}

/** A part's gradients, stack by stack: the sum of those that each shard of the batch gave. */
function totalGradients(inputs: Tensors, { names, stacks }: Part, shards: number): Tensors {
  const each = Array.from({ length: shards }, (_, shard) => takeGroup(inputs, shardGroup(shard)));
  const totalOf = (name: string) => each.map((shard) => shard[name]).reduce((total, next) => add(total, next));
  return stack(Object.fromEntries(names.map((name) => [name, totalOf(name)])), stacks);
}

/** From the shards' gradients to `$squares`, a part's share of the squared norm. */
export function normFunction(part: Part, shards: number): TensorFunction {
  return (inputs) => ({
    $squares: Object.values(totalGradients(inputs, part, shards))
      .map(sumOfSquares)
      .reduce((total, next) => add(total, next)),
  });
}

/** From the shards' gradients, the `$clipping` factor and `$scalars` to a part's next `$weights` and `$state`. */
export function updateFunction(part: Part, shards: number): TensorFunction {
  const { stacks, onStacks } = part;
  const stateStacks = stacksOfState(stacks, Object.keys(onStacks.stateShapes));
  return (inputs) => {
    const { weights, state } = onStacks.apply({
      weights: stack(takeGroup(inputs, '$weights'), stacks),
      gradients: mapValues(totalGradients(inputs, part, shards), (gradient) => mul(gradient, inputs.$clipping)),
      state: stack(takeGroup(inputs, '$state'), stateStacks),
      scalars: takeGroup(inputs, '$scalars'),
    });
    return joinGroups({ $weights: unstack(weights, stacks), $state: unstack(state, stateStacks) });
  };
}

/** The norm and the update of a whole model in one, for steps between which the host cannot look at the norm. */
export function clippedUpdateFunction(whole: Part, clip: number): TensorFunction {
  return (inputs) => {
    const { $squares } = normFunction(whole, 1)(inputs);
    const $clipping = clip > 0 ? div(clip, add(relu(sub(sqrt($squares), clip)), clip)) : constant(1);
    return { $squares, ...updateFunction(whole, 1)({ ...inputs, $clipping }) };
  };
}
