import { TensorProto_DataType as DataType, type NodeProto } from 'onnx-buf';
import { valueInfo, type Builder } from './builder.js';

const ELEMENTWISE = new Set(
  'Add Sub Mul Div Pow Sqrt Erf Tanh Relu Sigmoid Cast Identity Gelu FastGelu BiasGelu'.split(' '),
);

/** Whether each position of a `[copies, length, width]` result depends on that position of the operands alone. */
function isPositionwise({ opType, input, attribute }: NodeProto, constants: Set<string>): boolean {
  const { i: axis = -1n, ints: axes = [] } = attribute.find(({ name }) => name === 'axis' || name === 'axes') ?? {};
  if (opType === 'MatMul') return constants.has(input[1]);
  if (opType === 'ReduceMean') return axes.join() === '-1';
  if (opType.endsWith('LayerNormalization')) return axis === -1n;
  return ELEMENTWISE.has(opType);
}

/** The nodes that lead to the logits with no mixing of positions: all that follows the last layer's attention. */
function positionwiseTail({ node: nodes }: Builder['graph'], constants: Set<string>): Set<NodeProto> {
  const tail = new Set<NodeProto>();
  const wanted = new Set(['logits']);
  const wantedWhole = new Set<string>();
  for (const node of nodes.toReversed()) {
    const serves = (values: Set<string>) => node.output.some((name) => name !== '' && values.has(name));
    if (!serves(wanted) || constants.has(node.output[0])) continue;
    if (!serves(wantedWhole) && isPositionwise(node, constants)) tail.add(node);
    for (const name of node.input) {
      wanted.add(name);
      if (!tail.has(node)) wantedWhole.add(name);
    }
  }
  return tail;
}

/**
 * Rewrites a masked language model so that, after its last attention, it works on the masked positions alone, and returns
 * only the likeliest of the tokens that `usable` marks with a 1.
 *
 * It gains the inputs `masked` `[1, copies, 2]` (row and position) and `count` `[1]`, and its outputs become
 * `probabilities` and `tokens` `[1, copies, count]`.
 */
export function narrowToMasks(builder: Builder, usable: Float32Array): void {
  const { graph } = builder;
  const constants = builder.constants();
  const tail = positionwiseTail(graph, constants);
  const masked = builder.input('masked');
  const narrowed = new Map([...tail].flatMap(({ output }) => output.map((name) => [name, name])));
  const narrow = (name: string) => {
    if (constants.has(name)) return name;
    return narrowed.getOrInsertComputed(name, () => builder.node('GatherND', [name, masked])); // [1, copies, width]
  };
  for (const node of graph.node.splice(0)) {
    if (tail.has(node)) node.input = node.input.map(narrow);
    graph.node.push(node);
  }

  const probabilities = builder.node('Softmax', [narrow('logits')], { axis: 2 }); // [1, copies, vocabulary]
  const ofUsable = builder.node('Mul', [probabilities, builder.tensor(DataType.FLOAT, [usable.length], usable).name]);
  builder.node('TopK', [ofUsable, builder.input('count')], { axis: 2 }, ['probabilities', 'tokens']);
  graph.output = [valueInfo('probabilities', DataType.FLOAT), valueInfo('tokens', DataType.INT64)];
  // The exporter's notes on shapes no longer hold.
  graph.valueInfo = [];
}
