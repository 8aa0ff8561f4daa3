import { HonyakuError } from '@honyaku/common';
import * as tf from '@tensorflow/tfjs-core';
import type { Tensor } from '../host-tensor.js';
import { primitive } from './primitive.js';
import { sum, sumToShape } from './reduce.js';

interface Transposes {
  transposeA?: boolean;
  transposeB?: boolean;
}

function productShape(a: Tensor, b: Tensor, { transposeA, transposeB }: Transposes): number[] {
  const [rows, inner] = transposeA ? a.shape.slice(-2).reverse() : a.shape.slice(-2);
  const [depth, columns] = transposeB ? b.shape.slice(-2).reverse() : b.shape.slice(-2);
  if (a.rank < 2 || b.rank < 2 || inner !== depth) {
    throw new HonyakuError('graph', `Cannot multiply matrices of shapes [${a.shape.join()}] and [${b.shape.join()}].`);
  }
  return [...tf.backend_util.assertAndGetBroadcastShape(a.shape.slice(0, -2), b.shape.slice(0, -2)), rows, columns];
}

/** The product of the last two axes. Any axes before them broadcast. */
export function matMul(a: Tensor, b: Tensor, transposes: Transposes = {}): Tensor {
  const { transposeA = false, transposeB = false } = transposes;
  const shape = productShape(a, b, transposes);
  // tfjs broadcasts a product's leading axes wrongly unless one side has none.
  const stretched = (x: Tensor) => tf.broadcastTo(x, [...shape.slice(0, -2), ...x.shape.slice(-2)]);
  return primitive({
    inputs: [a, b],
    shape: () => shape,
    eager: () => tf.matMul(stretched(a), stretched(b), transposeA, transposeB),
    lower(graph, operands) {
      if (shape.length === 2) {
        return graph.node('Gemm', operands, { transA: Number(transposeA), transB: Number(transposeB) });
      }
      const swapped = (name: string, { rank }: Tensor) =>
        graph.node('Transpose', [name], { perm: [...Array(rank - 2).keys(), rank - 1, rank - 2] });
      const [left, right] = operands;
      return graph.node('MatMul', [transposeA ? swapped(left, a) : left, transposeB ? swapped(right, b) : right]);
    },
    gradient(dy, [a, b]) {
      const da = transposeA
        ? matMul(b, dy, { transposeA: transposeB, transposeB: true })
        : matMul(dy, b, { transposeB: !transposeB });
      const db = transposeB
        ? matMul(dy, a, { transposeA: true, transposeB: transposeA })
        : matMul(a, dy, { transposeA: !transposeA });
      return [sumToShape(da, a.shape), sumToShape(db, b.shape)];
    },
  });
}

/** `x` `[rows, in]`, `weight` `[out, in]` as PyTorch lays it out, and `bias` `[out]` give `[rows, out]`. */
export function linear(x: Tensor, weight: Tensor, bias?: Tensor): Tensor {
  if (x.rank !== 2) throw new HonyakuError('graph', 'linear takes flat rows; reshape its input, or use matMul.');
  if (!bias) return matMul(x, weight, { transposeB: true });
  return primitive({
    inputs: [x, weight, bias],
    shape: () => productShape(x, weight, { transposeB: true }),
    eager: () => tf.add(tf.matMul(x, weight, false, true), bias),
    lower: (graph, operands) => graph.node('Gemm', operands, { transB: 1 }),
    gradient: (dy, [x, weight]) => [matMul(dy, weight), matMul(dy, x, { transposeA: true }), sum(dy, 0)],
  });
}
