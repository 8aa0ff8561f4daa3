import * as tf from '@tensorflow/tfjs-core';
import type { Tensor } from '../host-tensor.js';
import { ElementType, type Graph } from '../onnx/graph.js';
import { primitive } from './primitive.js';

/** The `count` largest values along the last axis, largest first, and their places. No gradient passes through it. */
export function topK(x: Tensor, count: number): { values: Tensor; indices: Tensor } {
  const shape = () => x.shape.with(-1, count);
  const node = (graph: Graph, [x]: string[]) => graph.multiNode('TopK', [x, graph.integers([count])], {}, 2);
  const eager = () => tf.topk(x, count);
  return {
    values: primitive({ fixed: [x], shape, eager: () => eager().values, lower: (graph, x) => node(graph, x)[0] }),
    indices: primitive({
      fixed: [x],
      shape,
      dtype: 'int32',
      eager: () => eager().indices,
      lower(graph, operands) {
        const wide = node(graph, operands)[1];
        if (graph.device !== 'webgpu') return graph.node('Cast', [wide], { to: ElementType.int32 });
        // WebGPU cannot cast from int64, but it can look such indices up.
        const places = new Int32Array(x.shape[x.rank - 1]).map((_, place) => place);
        return graph.node('Gather', [graph.constant(places, [places.length]), wide]);
      },
    }),
  };
}

/** The same columns of every row: `[rows, columns]` and `[ids]` give `[rows, ids]`. No gradient passes through it. */
export function gatherColumns(x: Tensor, ids: Tensor): Tensor {
  return primitive({
    fixed: [x, ids],
    shape: () => [x.shape[0], ids.shape[0]],
    eager: () => tf.gather(x, ids, 1),
    lower: (graph, operands) => graph.node('Gather', operands, { axis: 1 }),
  });
}
