import { create, toBinary } from '@bufbuild/protobuf';
import { AttributeProto_AttributeType as AttributeType, ModelProtoSchema } from 'onnx-buf';
import type { DataType } from '../host-tensor.js';
import { ElementType, type Attributes, type GraphConstant } from './graph.js';
import type { Trace } from './trace.js';

const IR_VERSION = 9n;
const OPSET = 20n;

/** ONNX has one namespace, and a function may give an output the name of an input. */
export const outputName = (name: string) => `output:${name}`;

function attribute(name: string, value: Attributes[string]) {
  if (typeof value === 'number') return { name, type: AttributeType.INT, i: BigInt(value) };
  if (typeof value === 'string') return { name, type: AttributeType.STRING, s: new TextEncoder().encode(value) };
  if (Array.isArray(value)) return { name, type: AttributeType.INTS, ints: value.map(BigInt) };
  return { name, type: AttributeType.FLOAT, f: value.float };
}

function initializer(name: string, { data, shape }: GraphConstant) {
  const type = data instanceof Float32Array ? 'float32' : data instanceof Int32Array ? 'int32' : 'int64';
  const rawData = new Uint8Array(data.buffer as ArrayBuffer, data.byteOffset, data.byteLength);
  return { name, dataType: ElementType[type], dims: shape.map(BigInt), rawData };
}

function valueInfo(name: string, dtype: DataType, dimensions?: (number | string)[]) {
  const dim = dimensions?.map((length) => ({
    value:
      typeof length === 'string'
        ? { case: 'dimParam' as const, value: length }
        : { case: 'dimValue' as const, value: BigInt(length) },
  }));
  const tensorType = { elemType: ElementType[dtype], shape: dim && { dim } };
  return { name, type: { value: { case: 'tensorType' as const, value: tensorType } } };
}

/** The bytes of an `.onnx` file. */
export function serialize({ inputs, outputs, nodes, constants }: Trace): Uint8Array {
  const named = Object.entries(outputs).map(([name, { value }]) => ({
    op: 'Identity',
    inputs: [value],
    outputs: [outputName(name)],
    attributes: {},
  }));
  const model = create(ModelProtoSchema, {
    irVersion: IR_VERSION,
    producerName: 'honyaku',
    opsetImport: [{ domain: '', version: OPSET }],
    graph: {
      name: 'program',
      input: Object.entries(inputs).map(([name, { dtype, dimensions }]) => valueInfo(name, dtype, dimensions)),
      output: Object.entries(outputs).map(([name, { dtype }]) => valueInfo(outputName(name), dtype)),
      initializer: [...constants].map(([name, value]) => initializer(name, value)),
      node: [...nodes, ...named].map((node) => ({
        name: node.outputs[0],
        opType: node.op,
        input: node.inputs,
        output: node.outputs,
        attribute: Object.entries<Attributes[string]>(node.attributes).map(([name, value]) => attribute(name, value)),
      })),
    },
  });
  return toBinary(ModelProtoSchema, model);
}
