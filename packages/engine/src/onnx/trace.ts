import { isDeepStrictEqual } from 'node:util';
import { HonyakuError } from '@honyaku/common';
import { isOnDevice, type Values } from '../devices/device-tensor.js';
import type { Device } from '../execution.js';
import { dataTypeOf, mapValues, type DataType, type Tensors } from '../host-tensor.js';
import { Graph, type ElementType, type GraphConstant, type GraphNode } from './graph.js';
import { withRecorder } from './recorder.js';

export type TensorFunction = (inputs: Tensors) => Tensors;

/** What a function does, with everything that its outputs do not need left out. */
export interface Trace {
  inputs: Record<string, { dtype: keyof typeof ElementType; dimensions?: (number | string)[] }>;
  outputs: Record<string, { dtype: keyof typeof ElementType; value: string }>;
  nodes: GraphNode[];
  constants: Map<string, GraphConstant>;
}

/** Records the function once, with `standIn(n)` as the length of the n-th named axis. */
function record(fn: TensorFunction, example: Values, graph: Graph, standIn: (index: number) => number): Trace {
  const axes = [...new Set(Object.values(example).flatMap((input) => input.axes ?? []))];
  const inputs = mapValues(example, (input) => ({
    dtype: isOnDevice(input) ? input.dtype : dataTypeOf(input),
    dimensions: input.shape.map((length, axis) => input.axes?.[axis] ?? length),
  }));
  return withRecorder(graph, (recorder) => {
    const tensors = mapValues(inputs, ({ dtype, dimensions }, name) => {
      const shape = dimensions.map((length) => (typeof length === 'string' ? standIn(axes.indexOf(length)) : length));
      return recorder.tensor(name, shape, dtype);
    });
    const outputs = mapValues(fn(tensors), (tensor) => ({
      dtype: tensor.dtype as DataType,
      value: recorder.nameOf(tensor),
    }));
    return prune({ inputs, outputs, nodes: graph.nodes, constants: graph.constants });
  });
}

function prune({ inputs, outputs, nodes, constants }: Trace): Trace {
  const needed = new Set(Object.values(outputs).map(({ value }) => value));
  const kept = nodes.toReversed().filter((node) => {
    const isNeeded = node.outputs.some((name) => needed.has(name));
    if (isNeeded) for (const name of node.inputs) needed.add(name);
    return isNeeded;
  });
  // Only a backward pass reads a layer norm's other outputs, and they double its cost on a few rows.
  const withoutStatistics = (node: GraphNode) =>
    node.op === 'LayerNormalization' && !node.outputs.slice(1).some((name) => needed.has(name))
      ? { ...node, outputs: node.outputs.slice(0, 1) }
      : node;
  return {
    inputs: Object.fromEntries(Object.entries(inputs).filter(([name]) => needed.has(name))),
    outputs,
    nodes: kept.reverse().map(withoutStatistics),
    constants: new Map([...constants].filter(([name]) => needed.has(name))),
  };
}

/**
 * Records a function as a graph that serves every length of its inputs' named axes.
 *
 * The example's own lengths are never used: a batch of one would look like an axis to broadcast. And the function is
 * recorded at two sets of lengths, so that one which writes a length into its graph is caught now, not by wrong results.
 */
export function trace(fn: TensorFunction, example: Values, device?: Device): Trace {
  const first = record(fn, example, new Graph(device), (index) => 17 + 2 * index);
  const second = record(fn, example, new Graph(device), (index) => 19 + 4 * index);
  if (!isDeepStrictEqual(first, second)) {
    throw new HonyakuError(
      'graph',
      'The function reads the length of an axis that varies, or is random, so one graph cannot serve every run; ' +
        'use 0 or -1 in reshape, mean() or lengthOf() for lengths, and inputs for random values.',
    );
  }
  return first;
}
