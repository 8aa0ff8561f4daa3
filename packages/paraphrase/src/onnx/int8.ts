import { create } from '@bufbuild/protobuf';
import { OperatorSetIdProtoSchema, TensorProto_DataType as DataType } from 'onnx-buf';
import type { Builder } from './builder.js';

const MICROSOFT = 'com.microsoft';
const LEVELS = 127;
const TO_THE_END = 2 ** 31;
/** From this opset on, QuantizeLinear takes a scale for each column. */
const SCALE_LISTS = 13;

/** The largest size along an axis, with no copy of the values. */
function largest(builder: Builder, values: string, axis: number, keepdims: number): string {
  const reduced = (op: string) =>
    builder.opset < 18
      ? builder.node(op, [values], { axes: [axis], keepdims })
      : builder.node(op, [values, builder.integers(axis)], { keepdims });
  return builder.node('Max', [
    reduced('ReduceMax'),
    builder.node('Neg', [reduced('ReduceMin')]),
    builder.scalar(1e-20),
  ]);
}

/** Nodes that round a weight with a scale for each output. The runtime works them out once, as it loads. */
function roundWeight(builder: Builder, weight: string, outputAxis: number) {
  const inputAxis = 1 - outputAxis;
  const everyOther = (first: number) =>
    builder.node('Slice', [weight, ...[first, TO_THE_END, inputAxis, 2].map((value) => builder.integers(value))]);
  // AVX2 adds two neighbours' products in 16 bits, so their sum must be in range too.
  const pairs = builder.node('Add', [everyOther(0), everyOther(1)]);
  const peaks = builder.node('Max', [largest(builder, weight, inputAxis, 0), largest(builder, pairs, inputAxis, 0)]); // [out]
  const scales = builder.node('Div', [peaks, builder.scalar(LEVELS)]);
  if (builder.opset < SCALE_LISTS) {
    const whole = builder.node('Round', [builder.node('Div', [weight, scales])]);
    return { scales, rounded: builder.node('Cast', [whole], { to: DataType.INT8 }) };
  }
  const zeros = builder.node('Cast', [builder.node('Sub', [peaks, peaks])], { to: DataType.INT8 });
  const rounded = builder.node('QuantizeLinear', [weight, scales, zeros], { axis: outputAxis });
  return { scales, rounded: outputAxis === 1 ? rounded : builder.node('Transpose', [rounded]) }; // [in, out]
}

/** Makes every product with a weight one of 8-bit integers. Each position has its own scale, so batching changes nothing. */
export function multiplyInInt8(builder: Builder): void {
  const { graph, model } = builder;
  if (!model.opsetImport.some(({ domain }) => domain === MICROSOFT))
    model.opsetImport.push(create(OperatorSetIdProtoSchema, { domain: MICROSOFT, version: 1n }));
  const constants = builder.constants();
  const step = builder.scalar(1 / LEVELS);
  const zero = builder.tensor(DataType.UINT8, [], Uint8Array.of(128)).name;
  const transposes = graph.node.filter(({ opType }) => opType === 'Transpose');
  const transposed = new Map(transposes.map(({ input, output }) => [output[0], input[0]]));
  const roundedRows = new Map<string, { peaks: string; rows: string }>();
  for (const node of graph.node.splice(0)) {
    const [x, weight] = node.input;
    if (node.opType !== 'MatMul' || constants.has(x) || !constants.has(weight)) {
      graph.node.push(node);
      continue;
    }
    const { peaks, rows } = roundedRows.getOrInsertComputed(x, () => {
      const peaks = largest(builder, x, -1, 1); // [copies, length, 1]
      return { peaks, rows: builder.node('QuantizeLinear', [builder.node('Div', [x, peaks]), step, zero]) };
    });
    // A weight that is stored the other way round is cheaper to turn once it is rounded.
    const stored = builder.opset < SCALE_LISTS ? undefined : transposed.get(weight);
    const { rounded, scales } = roundWeight(builder, stored ?? weight, stored ? 0 : 1);
    const product = builder.node(`${MICROSOFT}.MatMulIntegerToFloat`, [rows, rounded, step, scales, zero]);
    builder.node('Mul', [product, peaks], {}, node.output);
  }
  const used = new Set(graph.node.flatMap(({ input }) => input));
  graph.node = graph.node.filter(({ output }) => !transposed.has(output[0]) || used.has(output[0]));
}
