import * as tf from '@tensorflow/tfjs-core';
import { constant, type Tensor } from '../host-tensor.js';
import { ElementType } from '../onnx/graph.js';
import { cast } from './coordinates.js';
import { primitive } from './primitive.js';
import { sumToShape } from './reduce.js';

type Operand = Tensor | number;

const asTensor = (x: Operand) => (typeof x === 'number' ? constant(x) : x);
const broadcastShape = (a: Tensor, b: Tensor) => tf.backend_util.assertAndGetBroadcastShape(a.shape, b.shape);

function binary(
  op: string,
  eager: (a: Tensor, b: Tensor) => Tensor,
  gradient: (dy: Tensor, a: Tensor, b: Tensor, y: Tensor) => [Tensor, Tensor],
) {
  return (left: Operand, right: Operand): Tensor => {
    const [a, b] = [asTensor(left), asTensor(right)];
    return primitive({
      inputs: [a, b],
      shape: () => broadcastShape(a, b),
      eager: () => eager(a, b),
      lower: (graph, operands) => graph.node(op, operands),
      gradient: (dy, saved) =>
        gradient(dy, saved[0], saved[1], saved[2]).map((dx, i) => sumToShape(dx, saved[i].shape)),
    });
  };
}

function unary(op: string, eager: (x: Tensor) => Tensor, gradient: (dy: Tensor, x: Tensor, y: Tensor) => Tensor) {
  return (x: Tensor): Tensor =>
    primitive({
      inputs: [x],
      shape: () => x.shape,
      eager: () => eager(x),
      lower: (graph, operands) => graph.node(op, operands),
      gradient: (dy, [x, y]) => [gradient(dy, x, y)],
    });
}

type Binary = (a: Operand, b: Operand) => Tensor;
type Unary = (x: Tensor) => Tensor;

// Arithmetic broadcasts as NumPy's does.
export const add: Binary = binary('Add', tf.add, (dy) => [dy, dy]);
export const sub: Binary = binary('Sub', tf.sub, (dy) => [dy, neg(dy)]);
export const mul: Binary = binary('Mul', tf.mul, (dy, a, b) => [mul(dy, b), mul(dy, a)]);
export const div: Binary = binary('Div', tf.div, (dy, _, b, y) => [div(dy, b), neg(mul(div(dy, b), y))]);

export const neg: Unary = unary('Neg', tf.neg, (dy) => neg(dy));
export const exp: Unary = unary('Exp', tf.exp, (dy, _, y) => mul(dy, y));
export const log: Unary = unary('Log', tf.log, (dy, x) => div(dy, x));
export const sqrt: Unary = unary('Sqrt', tf.sqrt, (dy, _, y) => div(dy, mul(y, 2)));
export const tanh: Unary = unary('Tanh', tf.tanh, (dy, _, y) => mul(dy, sub(1, square(y))));
export const sigmoid: Unary = unary('Sigmoid', tf.sigmoid, (dy, _, y) => mul(dy, mul(y, sub(1, y))));
export const relu: Unary = unary('Relu', tf.relu, (dy, _, y) => mul(dy, greater(y, 0)));

export const square: Unary = (x) => mul(x, x);
export const swish: Unary = (x) => mul(x, sigmoid(x));

/** 1 where `left > right`, and 0 elsewhere. No gradient passes through it. */
export function greater(left: Operand, right: Operand): Tensor {
  const [a, b] = [asTensor(left), asTensor(right)];
  return primitive({
    fixed: [a, b],
    shape: () => broadcastShape(a, b),
    eager: () => tf.cast(tf.greater(a, b), 'float32'),
    lower: (graph, operands) => graph.node('Cast', [graph.node('Greater', operands)], { to: ElementType.float32 }),
  });
}

/** `x` where `condition` is positive, and 0 elsewhere: unlike a product with 0, even where `x` is not finite. */
export function onlyWhere(x: Tensor, condition: Tensor): Tensor {
  return primitive({
    inputs: [x],
    fixed: [condition],
    shape: () => x.shape,
    eager: () => tf.where(tf.broadcastTo(tf.greater(condition, 0), x.shape), x, tf.zerosLike(x)),
    lower(graph, [x, condition]) {
      const zero = graph.constant(Float32Array.of(0), []);
      return graph.node('Where', [graph.node('Greater', [condition, zero]), x, zero]);
    },
    gradient: (dy, [, condition]) => [onlyWhere(dy, condition)],
  });
}

/** The same values as float32, with no gradient. It also turns whole numbers into operands for arithmetic. */
export const stopGradient: Unary = (x) => cast(x, 'float32');
