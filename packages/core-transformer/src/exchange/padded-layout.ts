import {
  add,
  broadcastLike,
  cast,
  constant,
  expandDims,
  greater,
  indexAlong,
  lengthOf,
  mul,
  reshape,
  sub,
  transpose,
  type Tensor,
  type Tensors,
} from '@honyaku/engine';
import { HIDDEN } from '../data/layout.js';
import { joinGroups } from '../named-groups.js';

/** 1 for a token and 0 for padding. */
export function maskOf(ids: Tensor, padId: number): Tensor {
  const gap = sub(cast(ids, 'float32'), padId);
  return greater(mul(gap, gap), 0);
}

/** Hides padding from attention, `[sentence, 1, 1, length]`. */
export const paddingBiasOf = (mask: Tensor) => reshape(mul(sub(1, mask), HIDDEN), [0, 1, 1, -1]);

/** Counts through the cells of a grid, in its order. */
function cellNumbers(grid: Tensor): Tensor {
  return grid.shape
    .map((_, axis) => axis)
    .slice(1)
    .reduce((numbers, axis) => add(mul(numbers, lengthOf(grid, axis)), indexAlong(grid, axis)), indexAlong(grid, 0));
}

/**
 * A pass's inputs, worked out inside the graph from padded ids `[sentence, length]`. Honyaku's own batches leave the
 * padding out of the rows; here every cell has one. Positions count from `first`.
 */
export function paddedInputs(pass: string, ids: Tensor, mask: Tensor, heads: number, first: Tensor | number): Tensors {
  const flat = (values: Tensor) => reshape(cast(broadcastLike(values, mask), 'int32'), [-1]);
  const byToken = add(expandDims(mask, -1), constant({ data: new Float32Array(heads), shape: [heads] })); // [sentence, length, head]
  const swap = (grid: Tensor) => transpose(grid, [0, 2, 1]);
  const inputs = {
    ids: reshape(ids, [-1]),
    mask,
    paddingBias: paddingBiasOf(mask),
    positions: flat(add(indexAlong(mask, 1), first)),
    sentenceOfToken: flat(indexAlong(mask, 0)),
    tokenOfCell: cast(cellNumbers(mask), 'int32'),
    cellOfToken: flat(cellNumbers(mask)),
    headOfCell: cast(swap(cellNumbers(byToken)), 'int32'),
    cellOfHead: cast(reshape(swap(cellNumbers(swap(byToken))), [-1, heads]), 'int32'),
  };
  return joinGroups({ [pass]: inputs });
}
