import { Random } from '@honyaku/common';
import * as engine from '../src/index.js';

const { add, mul } = engine;

/** A shape whose names stand for lengths that vary. */
type Dimensions = (string | number)[];

/** Builds a case's inputs for given lengths of the named axes. */
export function inputMaker(lengths: Record<string, number>) {
  const random = new Random('cases', JSON.stringify(lengths));
  const make = (Type, dimensions: Dimensions, value: (index: number) => number) => {
    const shape = dimensions.map((length) => lengths[length] ?? length) as number[];
    const axes = dimensions.map((length) => (typeof length === 'string' ? length : undefined));
    return { data: Type.from({ length: engine.sizeOfShape(shape) }, (_, index) => value(index)), shape, axes };
  };
  return {
    ...lengths,
    normal: (...dimensions: Dimensions) => make(Float32Array, dimensions, () => random.normal()),
    small: (...dimensions: Dimensions) => make(Float32Array, dimensions, () => 0.2 * random.normal()),
    positive: (...dimensions: Dimensions) => make(Float32Array, dimensions, () => 0.5 + random.uniform()),
    offZero: (...dimensions: Dimensions) =>
      make(Float32Array, dimensions, () => random.pick([-1, 1]) * (0.1 + random.uniform())),
    /** Skewed as words are, so that ids repeat. */
    ids: (bound: string | number, ...dimensions: Dimensions) =>
      make(Int32Array, dimensions, () => Math.floor(random.uniform() ** 4 * (lengths[bound] ?? bound))),
    seed: () => make(Int32Array, [], () => 12345678),
    /** `rows` rows scattered over a grid of `rows` by 2. */
    placement() {
      const cells = random.shuffle([...Array(lengths.rows * 2).keys()]);
      const rowAt = new Map(cells.map((cell, row) => [cell, Math.min(row, lengths.rows)]));
      return {
        cellOfRow: make(Int32Array, ['rows'], (row) => cells[row]),
        rowOfCell: make(Int32Array, ['rows', 2], (cell) => rowAt.get(cell)!),
      };
    },
  } as any;
}

interface Case {
  /** The exported op that the case is for, then any variant. */
  name: string;
  inputs: (make: any) => engine.HostTensors;
  fn: (inputs: any) => engine.Tensor;
}

const matrix = (kind: string) => (make) => ({ x: make[kind]('rows', make.width) });
const cube = (make) => ({ x: make.normal('batch', 4, 'length') });
const unary = (name: string, kind = 'normal'): Case => ({ name, inputs: matrix(kind), fn: ({ x }) => engine[name](x) });

const broadcasts: Record<string, (make) => Dimensions> = {
  'same shape': (make) => ['rows', make.width],
  row: (make) => [make.width],
  column: () => ['rows', 1],
  scalar: () => [],
};

const arithmetic = ['add', 'sub', 'mul', 'div'].flatMap((op) =>
  Object.entries(broadcasts).map(([variant, dimensions]) => ({
    name: `${op} ${variant}`,
    inputs: (make) => ({ a: make.positive('rows', make.width), b: make.positive(...dimensions(make)) }),
    fn: ({ a, b }) => add(engine[op](a, b), mul(engine[op](b, a), 0.5)),
  })),
);

const products = [false, true].flatMap((transposeA) =>
  [false, true].flatMap((transposeB) =>
    [[], ['batch', 4]].map((lead) => ({
      name: `matMul [${lead}] ${transposeA} ${transposeB}`,
      inputs: (make) => ({
        a: make.normal(...lead, ...(transposeA ? [8, 'length'] : ['length', 8])),
        b: make.normal(...lead, ...(transposeB ? [5, 8] : [8, 5])),
      }),
      fn: ({ a, b }) => engine.matMul(a, b, { transposeA, transposeB }),
    })),
  ),
);

const pair = (name: string, a: Dimensions, b: Dimensions, fn: Case['fn']): Case => ({
  name,
  inputs: (make) => ({ a: make.normal(...a), b: make.normal(...b) }),
  fn,
});

export const cases: Case[] = [
  ...arithmetic,
  ...products,
  ...['neg', 'exp', 'tanh', 'sigmoid', 'square', 'swish', 'softmax', 'logSoftmax'].map((name) => unary(name)),
  unary('log', 'positive'),
  unary('sqrt', 'positive'),
  unary('relu', 'offZero'),
  { name: 'greater', inputs: matrix('offZero'), fn: ({ x }) => mul(x, engine.greater(x, 0)) },
  { name: 'onlyWhere', inputs: matrix('offZero'), fn: ({ x }) => engine.onlyWhere(x, x) },
  {
    name: 'stopGradient of ids',
    inputs: (make) => ({ x: make.normal('rows'), ids: make.ids(5, 'rows') }),
    fn: ({ x, ids }) => mul(x, engine.stopGradient(ids)),
  },
  pair('mul outer', ['batch', 1, 'length'], [4, 1], ({ a, b }) => mul(a, b)),
  pair('matMul [2,3,4] by [4,5]', ['batch', 3, 4], [4, 5], ({ a, b }) => engine.matMul(a, b)),
  pair('matMul both broadcast', ['batch', 1, 3, 4], [2, 4, 'length'], ({ a, b }) => engine.matMul(a, b)),
  pair('maskedSum', ['batch', 'length'], ['length'], ({ a, b }) => engine.maskedSum(a, b)),
  pair('concat varying axis', ['batch', 'length', 3], ['batch', 'batch', 3], ({ a, b }) => engine.concat([a, b, a], 1)),
  pair('broadcastLike', ['batch', 1], [2, 'batch', 'length'], ({ a, b }) => engine.broadcastLike(a, b)),
  pair('reshapeLike', ['batch', 'length'], ['length', 'batch'], ({ a, b }) => engine.reshapeLike(a, b)),
  { name: 'sum all', inputs: cube, fn: ({ x }) => engine.sum(x) },
  { name: 'sum two axes', inputs: cube, fn: ({ x }) => engine.sum(x, [-1, 0]) },
  { name: 'sum kept', inputs: cube, fn: ({ x }) => engine.sum(x, 1, true) },
  { name: 'sumOfSquares', inputs: cube, fn: ({ x }) => engine.sumOfSquares(x) },
  { name: 'mean', inputs: cube, fn: ({ x }) => engine.mean(x, [0, 2]) },
  { name: 'lengthOf', inputs: cube, fn: ({ x }) => mul(x, engine.lengthOf(x, -1)) },
  { name: 'reshape', inputs: cube, fn: ({ x }) => engine.reshape(x, [0, -1, 2]) },
  { name: 'expandDims', inputs: cube, fn: ({ x }) => engine.expandDims(x, -2) },
  { name: 'transpose', inputs: cube, fn: ({ x }) => engine.transpose(x, [1, 2, 0]) },
  { name: 'slice', inputs: cube, fn: ({ x }) => engine.slice(x, 1, 1, 3) },
  {
    name: 'linear',
    inputs: (make) => ({ x: make.normal('rows', make.width), w: make.normal(24, make.width), b: make.normal(24) }),
    fn: ({ x, w, b }) => engine.linear(x, w, b),
  },
  {
    name: 'layerNorm',
    inputs: (make) => ({ ...matrix('normal')(make), scale: make.normal(make.width), shift: make.normal(make.width) }),
    fn: ({ x, scale, shift }) => engine.layerNorm(x, scale, shift),
  },
  {
    name: 'gather repeated ids',
    inputs: (make) => ({ table: make.normal(make.vocabulary, make.width), ids: make.ids(make.vocabulary, 'rows') }),
    fn: ({ table, ids }) => engine.gather(table, ids),
  },
  {
    name: 'gather batched ids',
    inputs: (make) => ({ table: make.normal('rows', 2, 3), ids: make.ids('rows', 'batch', 'length') }),
    fn: ({ table, ids }) => engine.gather(table, ids),
  },
  {
    name: 'pick',
    inputs: (make) => ({ ...cube(make), ids: make.ids('length', 'batch', 4) }),
    fn: ({ x, ids }) => engine.pick(x, ids),
  },
  {
    name: 'toGrid',
    inputs: (make) => ({ x: make.normal('rows', make.width), ...make.placement() }),
    fn: ({ x, ...placement }) => engine.toGrid(x, placement),
  },
  {
    name: 'fromGrid',
    inputs: (make) => ({ x: make.normal('rows', 2, make.width), ...make.placement() }),
    fn: ({ x, ...placement }) => engine.fromGrid(x, placement),
  },
  {
    name: 'dropout',
    inputs: (make) => ({ x: make.normal('rows', make.width + 1), seed: make.seed() }),
    fn: ({ x, seed }) => engine.dropout(x, 0.3, seed, 'test'),
  },
  {
    name: 'dropout on rows of whole blocks',
    inputs: (make) => ({ x: make.normal('rows', 128), seed: make.seed() }),
    fn: ({ x, seed }) => engine.dropout(x, 0.3, seed, 'test'),
  },
  ...[false, true].map((biased) => ({
    name: `smoothedCrossEntropy ${biased ? 'with' : 'without'} bias`,
    inputs: (make) => ({
      x: make.normal('rows', 16),
      weight: make.small(make.vocabulary, 16),
      ...(biased && { bias: make.normal(make.vocabulary) }),
      targets: make.ids(make.vocabulary, 'rows'),
    }),
    fn: ({ x, weight, bias, targets }) => engine.smoothedCrossEntropy(x, { weight, bias }, targets, 0.1),
  })),
];

/** A case's value, and the gradients of its squared sum. */
export const withGradients = (fn) => (tensors) => {
  const variables = Object.fromEntries(Object.entries<any>(tensors).filter(([, x]) => x.dtype === 'float32'));
  const forward = () => ({ value: fn(tensors), loss: engine.sum(engine.square(fn(tensors))) });
  const { values, gradients } = engine.valueAndGradients(forward, variables as engine.Tensors);
  return { ...gradients, value: values.value };
};
