import { create } from '@bufbuild/protobuf';
import {
  AttributeProto_AttributeType as AttributeType,
  NodeProtoSchema,
  StringStringEntryProtoSchema,
  TensorProto_DataLocation as DataLocation,
  TensorProto_DataType as DataType,
  TensorProtoSchema,
  ValueInfoProtoSchema,
  type ModelProto,
  type TensorProto,
} from 'onnx-buf';

type Attributes = Record<string, number | number[] | { float: number }>;

function attribute(name: string, value: Attributes[string]) {
  if (typeof value === 'number') return { name, type: AttributeType.INT, i: BigInt(value) };
  if (Array.isArray(value)) return { name, type: AttributeType.INTS, ints: value.map(BigInt) };
  return { name, type: AttributeType.FLOAT, f: value.float };
}

export const valueInfo = (name: string, elemType: DataType) =>
  create(ValueInfoProtoSchema, { name, type: { value: { case: 'tensorType', value: { elemType } } } });

/** Points a tensor at its bytes in a file, which the runtime then maps into memory. */
export function storeIn(tensor: TensorProto, place: { location: string; offset: number; length: number }): void {
  tensor.rawData = new Uint8Array();
  tensor.dataLocation = DataLocation.EXTERNAL;
  tensor.externalData = Object.entries(place).map(([key, value]) =>
    create(StringStringEntryProtoSchema, { key, value: `${value}` }),
  );
}

/** Appends to an ONNX model. Each method returns the name of the value that it made. */
export class Builder {
  private made = 0;

  constructor(readonly model: ModelProto) {}

  get graph() {
    return this.model.graph!;
  }

  get opset(): number {
    return Number(this.model.opsetImport.find(({ domain }) => domain === '' || domain === 'ai.onnx')?.version);
  }

  /** `op` follows its domain and a dot, if it is not in ONNX's own. */
  node(op: string, input: string[], attributes: Attributes = {}, output = [this.newName()]): string {
    const dot = op.lastIndexOf('.');
    const [domain, opType] = [op.slice(0, Math.max(dot, 0)), op.slice(dot + 1)];
    const list = Object.entries(attributes).map(([name, value]) => attribute(name, value));
    this.graph.node.push(create(NodeProtoSchema, { domain, opType, input, output, attribute: list }));
    return output[0];
  }

  input(name: string): string {
    this.graph.input.push(valueInfo(name, DataType.INT64));
    return name;
  }

  tensor(dataType: DataType, shape: number[], data: ArrayBufferView = new Uint8Array()): TensorProto {
    const rawData = new Uint8Array(data.buffer as ArrayBuffer, data.byteOffset, data.byteLength);
    const tensor = create(TensorProtoSchema, { name: this.newName(), dataType, dims: shape.map(BigInt), rawData });
    this.graph.initializer.push(tensor);
    return tensor;
  }

  scalar(value: number): string {
    return this.tensor(DataType.FLOAT, [], Float32Array.of(value)).name;
  }

  integers(...values: number[]): string {
    return this.tensor(DataType.INT64, [values.length], BigInt64Array.from(values, BigInt)).name;
  }

  /** The values that are the same at every run: the weights, and whatever is computed from them alone. */
  constants(): Set<string> {
    const constants = new Set(['', ...this.graph.initializer.map(({ name }) => name)]);
    for (const { input, output } of this.graph.node) {
      if (input.every((name) => constants.has(name))) for (const name of output) constants.add(name);
    }
    return constants;
  }

  private newName(): string {
    return `honyaku#${this.made++}`;
  }
}
