import * as tf from '@tensorflow/tfjs-core';
import { constant, sizeOfShape, type Tensor } from '../host-tensor.js';
import { primitive, withGradient } from './primitive.js';
import { concat, expandDims, reshape } from './shape.js';

/** The rows of `table` that `ids` name: `[rows, ...rest]` and `[...ids]` give `[...ids, ...rest]`. */
export function gather(table: Tensor, ids: Tensor): Tensor {
  return primitive({
    inputs: [table],
    fixed: [ids],
    shape: () => [...ids.shape, ...table.shape.slice(1)],
    eager: () => tf.reshape(tf.gather(table, tf.reshape(ids, [-1])), [...ids.shape, ...table.shape.slice(1)]),
    lower: (graph, operands) => graph.node('Gather', operands),
    gradient: (dy, [table, ids]) => [addToRows(table, reshape(ids, [-1]), dy)],
  });
}

/** Zeros shaped like `table`, with each row of `updates` added to the row that `ids` names. */
function addToRows(table: Tensor, ids: Tensor, updates: Tensor): Tensor {
  const rest = table.shape.slice(1);
  return primitive({
    fixed: [table, ids, updates],
    shape: () => table.shape,
    eager: () => tf.scatterND(tf.expandDims(ids, 1), tf.reshape(updates, [-1, ...rest]), table.shape),
    lower(graph, [table, ids, updates]) {
      const shape = graph.node('Concat', [graph.shapeOf(ids), graph.node('Shape', [table], { start: 1 })], { axis: 0 });
      const column = graph.node('Reshape', [ids, graph.integers([-1, ...rest.map(() => 1)])]);
      const operands = [graph.node('Expand', [column, shape]), graph.node('Reshape', [updates, shape])];
      // ScatterND would need no expanded ids, but it loses updates to a repeated id when it has two threads.
      return graph.node('ScatterElements', [graph.zeros(graph.shapeOf(table)), ...operands], { reduction: 'add' });
    },
  });
}

/** Where each picked element lies in the flattened tensor. */
function flatPositions(x: Tensor, ids: Tensor): Tensor {
  return tf.add(tf.range(0, x.size, x.shape.at(-1), 'int32'), tf.reshape(ids, [-1]));
}

/** One element of each row of the last axis: `[..., choices]` and ids `[...]` give `[...]`. */
export function pick(x: Tensor, ids: Tensor): Tensor {
  return primitive({
    inputs: [x],
    fixed: [ids],
    shape: () => ids.shape,
    eager: () => tf.reshape(tf.gather(tf.reshape(x, [-1]), flatPositions(x, ids)), ids.shape),
    lower(graph, [x, ids]) {
      const last = graph.integers([-1]);
      const picked = graph.node('GatherElements', [x, graph.node('Unsqueeze', [ids, last])], { axis: -1 });
      return graph.node('Squeeze', [picked, last]);
    },
    gradient: (dy, [x, ids]) => [putBack(x, expandDims(ids, -1), expandDims(dy, -1))],
  });
}

/** Zeros shaped like `x`, with `values` where `pick` took elements from. */
function putBack(x: Tensor, ids: Tensor, values: Tensor): Tensor {
  return primitive({
    fixed: [x, ids, values],
    shape: () => x.shape,
    eager: () =>
      tf.reshape(tf.scatterND(tf.expandDims(flatPositions(x, ids), 1), tf.reshape(values, [-1]), [x.size]), x.shape),
    lower: (graph, [x, ...operands]) =>
      graph.node('ScatterElements', [graph.zeros(graph.shapeOf(x)), ...operands], { axis: -1 }),
  });
}

/**
 * A one-to-one placing of rows in a grid that may have empty cells. Since no row is repeated, moving rows either way
 * is a gather, and so is the gradient of that; `gather` itself needs a scatter, which is many times slower.
 */
export interface Placement {
  /** For each cell, the row in it. An empty cell names the row after the last. */
  rowOfCell: Tensor;
  /** For each row, its cell in the flattened grid. */
  cellOfRow: Tensor;
}

/** Rows `[...cellOfRow, width]` to a grid `[...rowOfCell, width]`, with zeros in the empty cells. */
export function toGrid(rows: Tensor, { rowOfCell, cellOfRow }: Placement): Tensor {
  const shape = [1, rows.shape[rows.rank - 1]];
  const forward = () => {
    const zeros = constant({ data: new Float32Array(sizeOfShape(shape)), shape });
    return {
      value: gather(concat([reshape(rows, [-1, shape[1]]), zeros], 0), rowOfCell),
      saved: [rowOfCell, cellOfRow],
    };
  };
  return withGradient([rows], forward, (dy, [rowOfCell, cellOfRow]) => [fromGrid(dy, { rowOfCell, cellOfRow })]);
}

/** The inverse of `toGrid`. */
export function fromGrid(grid: Tensor, { rowOfCell, cellOfRow }: Placement): Tensor {
  const width = grid.shape[grid.rank - 1];
  const forward = () => ({ value: gather(reshape(grid, [-1, width]), cellOfRow), saved: [rowOfCell, cellOfRow] });
  return withGradient([grid], forward, (dy, [rowOfCell, cellOfRow]) => [toGrid(dy, { rowOfCell, cellOfRow })]);
}
