import {
  add,
  constant,
  div,
  matMul,
  mul,
  reshape,
  sqrt,
  square,
  sum,
  sumOfSquares,
  type Tensor,
} from '@honyaku/engine';
import type { Parameter } from '../model/parameters.js';
import { adamW } from './adamw.js';
import { descend, type Optimizer } from './optimizer.js';

/** Less momentum than language models use: runs here are short. */
export const MUON = { momentum: 0.85, rounds: 4 };
/** Of the polynomial `a·s + b·s³ + c·s⁵`, which in a few rounds carries every singular value near 1 (Jordan et al., 2024). */
const [A, B, C] = [3.4445, -4.775, 2.0315];
/** The size of a typical AdamW step. Matching it lets one learning rate serve both (Liu et al., 2025). */
const STEP_SIZE = 0.2;

const identities = new Map<string, Float32Array>();

function scaledIdentity(size: number, scale: number): Tensor {
  // A graph stores an array once, however often it is used.
  const data = identities.getOrInsertComputed(`${size} ${scale}`, () =>
    new Float32Array(size * size).map((_, cell) => (cell % (size + 1) ? 0 : scale)),
  );
  return constant({ data, shape: [size, size] });
}

/** Brings each matrix of a stack `[count × rows, columns]` near to the closest orthogonal one. */
function orthogonalise(stack: Tensor, [rows, columns]: number[]): Tensor {
  const wide = rows <= columns;
  const [a, b] = [A, B / C].map((scale) => scaledIdentity(Math.min(rows, columns), scale));
  const alone = stack.shape[0] === rows;
  const matrices = alone ? stack : reshape(stack, [-1, rows, columns]);
  const squares = alone ? sumOfSquares(stack) : sum(square(matrices), [1, 2], true);
  let x = mul(matrices, div(1, add(sqrt(squares), 1e-20)));
  for (let round = 0; round < MUON.rounds; round++) {
    const gram = matMul(x, x, wide ? { transposeB: true } : { transposeA: true }); // [shorter, shorter]
    const polynomial = add(mul(matMul(gram, add(gram, b)), C), a);
    x = wide ? matMul(polynomial, x) : matMul(x, polynomial);
  }
  return alone ? x : reshape(x, [-1, columns]);
}

export const isLayerMatrix = ({ initial, shape }: Parameter) => initial === 'xavier' && shape.length === 2;

/** Muon for the layers' matrices: Nesterov momentum, made orthogonal. Embeddings and vectors get AdamW. */
export function muon(parameters: Record<string, Parameter>, weightDecay: number): Optimizer {
  const entries = Object.entries(parameters);
  const matrices = entries.filter(([, parameter]) => isLayerMatrix(parameter));
  const adam = adamW(Object.fromEntries(entries.filter(([, parameter]) => !isLayerMatrix(parameter))), weightDecay);
  return {
    stateShapes: {
      ...adam.stateShapes,
      ...Object.fromEntries(matrices.map(([name, { shape }]) => [`momentum/${name}`, shape])),
    },
    scalars: adam.scalars,
    apply(inputs) {
      const { weights, gradients, state, scalars } = inputs;
      const next = adam.apply(inputs);
      for (const [name, { shape }] of matrices) {
        const momentum = add(mul(state[`momentum/${name}`], MUON.momentum), gradients[name]);
        const direction = orthogonalise(add(mul(momentum, MUON.momentum), gradients[name]), shape);
        const change = mul(direction, mul(scalars.rate, STEP_SIZE * Math.sqrt(Math.max(...shape))));
        next.weights[name] = descend(weights[name], change, scalars.rate, weightDecay);
        next.state[`momentum/${name}`] = momentum;
      }
      return next;
    },
  };
}
