import { create } from '@bufbuild/protobuf';
import { OperatorSetIdProtoSchema, TensorProto_DataType as DataType } from 'onnx-buf';
import type { Builder } from './builder.js';

const MICROSOFT = 'com.microsoft';
const LEVELS = 127;
const TO_THE_END = 2 ** 31;

function largest(builder: Builder, values: string, axis: number, keepdims: number): string {
  const sizes = builder.node('Abs', [values]);
  return builder.opset < 18
    ? builder.node('ReduceMax', [sizes], { axes: [axis], keepdims })
    : builder.node('ReduceMax', [sizes, builder.integers(axis)], { keepdims });
}

/** Nodes that round a weight `[in, out]` with a scale for each output. The runtime works them out once, as it loads. */
function roundWeight(builder: Builder, weight: string) {
  const everyOther = (first: number) =>
    builder.node('Slice', [weight, ...[first, TO_THE_END, 0, 2].map((value) => builder.integers(value))]);
  // AVX2 adds two neighbours' products in 16 bits, so their sum must be in range too.
  const pairs = builder.node('Add', [everyOther(0), everyOther(1)]);
  const peaks = [largest(builder, weight, 0, 0), largest(builder, pairs, 0, 0), builder.scalar(1e-20)];
  const scales = builder.node('Div', [builder.node('Max', peaks), builder.scalar(LEVELS)]); // [out]
  const whole = builder.node('Round', [builder.node('Div', [weight, scales])]);
  return { scales, rounded: builder.node('Cast', [whole], { to: DataType.INT8 }) };
}

/** Makes every product with a weight one of 8-bit integers. Each position has its own scale, so batching changes nothing. */
export function multiplyInInt8(builder: Builder): void {
  const { graph, model } = builder;
  if (!model.opsetImport.some(({ domain }) => domain === MICROSOFT))
    model.opsetImport.push(create(OperatorSetIdProtoSchema, { domain: MICROSOFT, version: 1n }));
  const constants = builder.constants();
  const step = builder.scalar(1 / LEVELS);
  const zero = builder.tensor(DataType.UINT8, [], Uint8Array.of(128)).name;
  const roundedRows = new Map<string, { peaks: string; rows: string }>();
  for (const node of graph.node.splice(0)) {
    const [x, weight] = node.input;
    if (node.opType !== 'MatMul' || constants.has(x) || !constants.has(weight)) {
      graph.node.push(node);
      continue;
    }
    if (!roundedRows.has(x)) {
      const peaks = largest(builder, x, -1, 1); // [copies, length, 1]
      roundedRows.set(x, {
        peaks,
        rows: builder.node('QuantizeLinear', [builder.node('Div', [x, peaks]), step, zero]),
      });
    }
    const { peaks, rows } = roundedRows.get(x)!;
    const { rounded, scales } = roundWeight(builder, weight);
    const product = builder.node(`${MICROSOFT}.MatMulIntegerToFloat`, [rows, rounded, step, scales, zero]);
    builder.node('Mul', [product, peaks], {}, node.output);
  }
}
