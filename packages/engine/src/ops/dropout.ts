import { deriveSeed, Random } from '@honyaku/common';
import * as tf from '@tensorflow/tfjs-core';
import { constant, type Tensor } from '../host-tensor.js';
import { ElementType } from '../onnx/graph.js';
import { mul } from './elementwise.js';
import { primitive } from './primitive.js';

// ONNX's random ops restart with each session, so a resumed run could not repeat them. Instead a mask is pieced
// together from a fixed pool of random blocks, walked from a start and by a stride that follow from the seed.

/** A prime, so that every stride visits every block; and small enough that no product below overflows 32 bits. */
const BLOCKS = 2039;
const BLOCK_LENGTH = 128;

const pools = new Map<number, Float32Array>();

/** `[BLOCKS, BLOCK_LENGTH]`: zeros at the given rate, and elsewhere the factor that keeps the mean at 1. */
function poolFor(rate: number): Float32Array {
  return pools.getOrInsertComputed(rate, () => {
    const pool = new Float32Array(BLOCKS * BLOCK_LENGTH);
    pool.fill(1 / (1 - rate), Math.round(rate * pool.length));
    return new Random('dropout').shuffle(pool);
  });
}

interface Arithmetic<Value> {
  of(value: number): Value;
  apply(op: 'Add' | 'Mul' | 'Div' | 'Mod', a: Value, b: Value): Value;
}

const onNumbers: Arithmetic<number> = {
  of: (value) => value,
  apply: (op, a, b) => (op === 'Add' ? a + b : op === 'Mul' ? a * b : op === 'Div' ? Math.floor(a / b) : a % b),
};

/** Which block of the pool stands at each position of a mask. Written once, for numbers and for graph values. */
function blockWalk<Value>(math: Arithmetic<Value>, seed: Value, site: string): (position: Value) => Value {
  const by = (op: 'Add' | 'Mul' | 'Div' | 'Mod', a: Value, b: number) => math.apply(op, a, math.of(b));
  const digits = [by('Mod', seed, BLOCKS), by('Mod', by('Div', seed, BLOCKS), BLOCKS)];
  const mix = (purpose: string, modulus: number) => {
    const key = (index: number) => 1 + (deriveSeed(site, purpose, index) % (modulus - 1));
    const mixed = math.apply('Add', by('Mul', digits[0], key(0)), by('Mul', digits[1], key(1)));
    return by('Mod', by('Add', mixed, key(2)), modulus);
  };
  const start = mix('start', BLOCKS);
  const stride = by('Add', mix('stride', BLOCKS - 1), 1);
  return (position) =>
    by('Mod', math.apply('Add', start, math.apply('Mul', by('Mod', position, BLOCKS), stride)), BLOCKS);
}

function maskLike(x: Tensor, pool: Float32Array, seed: Tensor, site: string): Tensor {
  // Rows of whole blocks need no cutting to size, which would copy the mask.
  const whole = x.shape[x.rank - 1] % BLOCK_LENGTH === 0;
  const poolShape = [BLOCKS, BLOCK_LENGTH];
  return primitive({
    fixed: [x, seed],
    shape: () => x.shape,
    eager() {
      const walk = blockWalk(onNumbers, seed.dataSync()[0], site);
      const blocks = Int32Array.from({ length: Math.ceil(x.size / BLOCK_LENGTH) }, (_, position) => walk(position));
      const flat = tf.reshape(tf.gather(constant({ data: pool, shape: poolShape }), tf.tensor1d(blocks)), [-1]);
      return tf.reshape(tf.slice(flat, 0, x.size), x.shape);
    },
    lower(graph, [x, seed]) {
      const of = (value: number) => graph.constant(Int32Array.of(value), []);
      const apply = (op: string, a: string, b: string): string =>
        op === 'Mod' && graph.device === 'webgpu' // which it lacks
          ? apply('Sub', a, apply('Mul', apply('Div', a, b), b))
          : graph.node(op, [a, b]);
      const walk = blockWalk({ of, apply }, seed, site);
      const size = graph.node('ReduceProd', [graph.shapeOf(x)]); // [1]
      // Counted in int64, which a GPU's runtime leaves on the host, where Range needs it.
      const padded = graph.node('Add', [size, graph.integers([BLOCK_LENGTH - 1])]);
      const blockCount = graph.node('Squeeze', [graph.node('Div', [padded, graph.integers([BLOCK_LENGTH])])]);
      const count = graph.node('Cast', [blockCount], { to: ElementType.int32 });
      const blocks = walk(graph.node('Range', [of(0), count, of(1)]));
      const pieces = graph.node('Gather', [graph.constant(pool, poolShape), blocks]);
      if (whole) return graph.node('Reshape', [pieces, graph.shapeOf(x)]);
      const flat = graph.node('Reshape', [pieces, graph.integers([-1])]);
      return graph.node('Reshape', [graph.node('Slice', [flat, graph.integers([0]), size]), graph.shapeOf(x)]);
    },
  });
}

/**
 * Zeroes a share of `x` and scales the rest up. The mask follows from `seed`, a non-negative int32 scalar that should
 * change with each step, and from `site`, a name for this place in the model. Both paths give the same mask.
 */
export function dropout(x: Tensor, rate: number, seed: Tensor, site: string): Tensor {
  return rate === 0 ? x : mul(x, maskLike(x, poolFor(rate), seed, site));
}
