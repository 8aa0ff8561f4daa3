import { create, toBinary, type MessageInitShape } from '@bufbuild/protobuf';
import { AttributeProto_AttributeType as AttributeType, ModelProtoSchema, type GraphProtoSchema } from 'onnx-buf';
import type { HostTensors } from '../host-tensor.js';
import { ElementType, type Attributes, type GraphConstant, type GraphNode } from './graph.js';
import { OUTPUT_PREFIX } from './session.js';
import { trace, type TensorFunction, type Trace } from './trace.js';

const IR_VERSION = 9n;
const OPSET = 20n;

function attribute(name: string, value: Attributes[string]) {
  if (typeof value === 'number') return { name, type: AttributeType.INT, i: BigInt(value) };
  if (typeof value === 'string') return { name, type: AttributeType.STRING, s: new TextEncoder().encode(value) };
  if (Array.isArray(value)) return { name, type: AttributeType.INTS, ints: value.map(BigInt) };
  if ('subgraph' in value) return { name, type: AttributeType.GRAPH, g: graphOf(value.subgraph) };
  return { name, type: AttributeType.FLOAT, f: value.float };
}

function initializer(name: string, { data, shape }: GraphConstant) {
  const type = data[Symbol.toStringTag].replace(/^Big|Array$/g, '').toLowerCase() as keyof typeof ElementType;
  const rawData = new Uint8Array(data.buffer as ArrayBuffer, data.byteOffset, data.byteLength);
  return { name, dataType: ElementType[type], dims: shape.map(BigInt), rawData };
}

function valueInfo(name: string, dtype: keyof typeof ElementType, dimensions?: (number | string)[]) {
  const dim = dimensions?.map((length) => ({
    value:
      typeof length === 'string'
        ? { case: 'dimParam' as const, value: length }
        : { case: 'dimValue' as const, value: BigInt(length) },
  }));
  const tensorType = { elemType: ElementType[dtype], shape: dim && { dim } };
  return { name, type: { value: { case: 'tensorType' as const, value: tensorType } } };
}

/** Gives the outputs their names. It renames a node's result where it can, since an `Identity` would copy it. */
function withOutputs({ outputs, nodes }: Trace): Trace['nodes'] {
  const computed = new Set(nodes.flatMap((node) => node.outputs));
  const renamed = new Map<string, string>();
  const copies: Trace['nodes'] = [];
  for (const [name, { value }] of Object.entries(outputs)) {
    if (computed.has(value) && !renamed.has(value)) renamed.set(value, OUTPUT_PREFIX + name);
    else copies.push({ op: 'Identity', inputs: [value], outputs: [OUTPUT_PREFIX + name], attributes: {} });
  }
  const rename = (names: string[]) => names.map((name) => renamed.get(name) ?? name);
  return [...nodes, ...copies].map((node) => ({ ...node, inputs: rename(node.inputs), outputs: rename(node.outputs) }));
}

const domainOf = ({ op }: GraphNode) => op.split('.').slice(0, -1).join('.');

function graphOf(recorded: Trace): MessageInitShape<typeof GraphProtoSchema> {
  const { inputs, outputs, constants } = recorded;
  return {
    name: 'program',
    input: Object.entries(inputs).map(([name, { dtype, dimensions }]) => valueInfo(name, dtype, dimensions)),
    output: Object.entries(outputs).map(([name, { dtype }]) => valueInfo(OUTPUT_PREFIX + name, dtype)),
    initializer: [...constants].map(([name, value]) => initializer(name, value)),
    node: withOutputs(recorded).map((node) => ({
      name: node.outputs[0],
      domain: domainOf(node) || undefined,
      opType: node.op.split('.').at(-1),
      input: node.inputs,
      output: node.outputs,
      attribute: Object.entries<Attributes[string]>(node.attributes).map(([name, value]) => attribute(name, value)),
    })),
  };
}

export function serialize(recorded: Trace): Uint8Array {
  const model = create(ModelProtoSchema, {
    irVersion: IR_VERSION,
    producerName: 'honyaku',
    opsetImport: [...new Set(['', ...recorded.nodes.map(domainOf)])].map((domain) => ({
      domain,
      version: domain ? 1n : OPSET,
    })),
    graph: graphOf(recorded),
  });
  return toBinary(ModelProtoSchema, model);
}

/** The bytes of the `.onnx` file that a compiled program runs. Its outputs are named `output:NAME`. */
export function toOnnx(fn: TensorFunction, example: HostTensors): Uint8Array {
  return serialize(trace(fn, example));
}
