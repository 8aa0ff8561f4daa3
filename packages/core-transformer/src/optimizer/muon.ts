import {
  add,
  concat,
  constant,
  div,
  expandDims,
  matMul,
  mul,
  reshape,
  slice,
  sqrt,
  square,
  sum,
} from '@honyaku/engine';
import type { Tensor } from '@honyaku/engine';
import { groupBy } from '../group-by.js';
import type { Parameter } from '../model/parameters.js';
import { adamW } from './adamw.js';
import { descend, type Optimizer } from './optimizer.js';

const MOMENTUM = 0.95;
/** Of the polynomial `a·s + b·s³ + c·s⁵`, which in a few rounds carries every singular value near 1 (Jordan et al., 2024). */
const [A, B, C] = [3.4445, -4.775, 2.0315];
const ROUNDS = 5;
/** The size of a typical AdamW step. Matching it lets one learning rate serve both (Liu et al., 2025). */
const STEP_SIZE = 0.2;

function scaledIdentity(size: number, scale: number): Tensor {
  const data = new Float32Array(size * size).map((_, cell) => (cell % (size + 1) === 0 ? scale : 0));
  return constant({ data, shape: [size, size] });
}

/** Brings each of the matrices `[count, rows, columns]` near to the closest orthogonal one. */
function orthogonalise(matrices: Tensor): Tensor {
  const [, rows, columns] = matrices.shape as number[];
  const wide = rows <= columns;
  const [a, b] = [A, B].map((scale) => scaledIdentity(Math.min(rows, columns), scale / C));
  let x = div(matrices, add(sqrt(sum(square(matrices), [1, 2], true)), 1e-20));
  for (let round = 0; round < ROUNDS; round++) {
    const gram = matMul(x, x, wide ? { transposeB: true } : { transposeA: true }); // [count, shorter, shorter]
    const polynomial = mul(add(matMul(gram, add(gram, b)), a), C);
    x = wide ? matMul(polynomial, x) : matMul(x, polynomial);
  }
  return x;
}

/** Muon for the layers' matrices: Nesterov momentum, made orthogonal. Embeddings and vectors get AdamW. */
export function muon(parameters: Record<string, Parameter>, weightDecay: number): Optimizer {
  const shapeOf = (name: string) => parameters[name].shape;
  const isMatrix = (name: string) => parameters[name].initial === 'xavier' && shapeOf(name).length === 2;
  const names = Object.keys(parameters);
  const others = names.filter((name) => !isMatrix(name));
  const adam = adamW(Object.fromEntries(others.map((name) => [name, shapeOf(name)])), weightDecay);
  // Matrices of one shape go through each product together, since one alone is too small to share among threads.
  const groups = [...groupBy(names.filter(isMatrix), (name) => `momentum/${shapeOf(name).join('x')}`)];
  return {
    ...adam,
    stateShapes: {
      ...adam.stateShapes,
      ...Object.fromEntries(groups.map(([key, members]) => [key, [members.length, ...shapeOf(members[0])]])),
    },
    apply(inputs) {
      const { weights, gradients, state, scalars } = inputs;
      const next = adam.apply(inputs);
      for (const [key, members] of groups) {
        const shape = shapeOf(members[0]);
        const stacked = concat(
          members.map((name) => expandDims(gradients[name], 0)),
          0,
        ); // [count, rows, columns]
        next.state[key] = add(mul(state[key], MOMENTUM), stacked);
        const directions = orthogonalise(add(mul(next.state[key], MOMENTUM), stacked));
        const changes = mul(directions, mul(scalars.rate, STEP_SIZE * Math.sqrt(Math.max(...shape))));
        members.forEach((name, index) => {
          const change = reshape(slice(changes, 0, index, index + 1), shape);
          next.weights[name] = descend(weights[name], change, scalars.rate, weightDecay);
        });
      }
      return next;
    },
  };
}
