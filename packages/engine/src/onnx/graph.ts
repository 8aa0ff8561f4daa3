import type { Device } from '../execution.js';
import type { Trace } from './trace.js';

/** Whole numbers and lists of them, or `{ float }`: ONNX tells the two apart. */
export type Attributes = Record<string, number | number[] | string | { float: number } | { subgraph: Trace }>;

export interface GraphNode {
  /** After its domain and a dot, if it is not in ONNX's own. */
  op: string;
  inputs: string[];
  outputs: string[];
  attributes: Attributes;
}

export interface GraphConstant {
  data: Float32Array | Uint8Array | Int8Array | Int32Array | BigInt64Array;
  shape: number[];
}

/** Element types, as `Cast` takes them. */
export const ElementType = { float32: 1, uint8: 2, int8: 3, int32: 6, int64: 7, bool: 9 } as const;

/** Constants up to this size are compared by value, so that equal ones are stored once. */
const SMALL_CONSTANT = 16;

/** An ONNX graph under construction. Values are known by name, and a repeated node or constant is made only once. */
export class Graph {
  readonly nodes: GraphNode[] = [];
  readonly constants = new Map<string, GraphConstant>();
  private readonly nodesByKey = new Map<string, string[]>();
  private readonly constantsByKey = new Map<unknown, string>();

  constructor(
    /** What the graph will run on. An op that the device lacks must be made of others. */
    readonly device: Device = 'cpu',
    /** Starts every name, since a loop's body shares its names with the graph around it. */
    private readonly scope = '',
  ) {}

  node(op: string, inputs: string[], attributes: Attributes = {}): string {
    return this.multiNode(op, inputs, attributes, 1)[0];
  }

  multiNode(op: string, inputs: string[], attributes: Attributes, outputCount: number): string[] {
    const key = JSON.stringify([op, inputs, attributes, outputCount]);
    return this.nodesByKey.getOrInsertComputed(key, () => {
      const outputs = Array.from({ length: outputCount }, (_, i) => `${this.scope}${op}#${this.nodes.length}.${i}`);
      this.nodes.push({ op, inputs, outputs, attributes });
      return outputs;
    });
  }

  constant(data: GraphConstant['data'], shape: number[]): string {
    const key = data.length <= SMALL_CONSTANT ? `${data.constructor.name} ${shape.join()} ${data.join()}` : data;
    let name = this.constantsByKey.get(key);
    if (name === undefined || this.constants.get(name)?.shape.join() !== shape.join()) {
      name = `${this.scope}constant#${this.constants.size}`;
      this.constants.set(name, { data, shape });
      this.constantsByKey.set(key, name);
    }
    return name;
  }

  /** A list of axes, sizes or bounds. */
  integers(values: readonly number[]): string {
    return this.constant(BigInt64Array.from(values, BigInt), [values.length]);
  }

  shapeOf(value: string): string {
    return this.node('Shape', [value]);
  }

  /** The length of one axis, as a list of one. */
  lengthOf(value: string, axis: number): string {
    return this.node('Shape', [value], { start: axis, end: axis + 1 });
  }

  zeros(shape: string): string {
    // WebGPU has no ConstantOfShape, so the zeros would be made on the host and copied over.
    if (this.device === 'webgpu') return this.node('Expand', [this.constant(Float32Array.of(0), []), shape]);
    return this.node('ConstantOfShape', [shape]);
  }

  /** Adds a recorded function, with `valueOf` giving each of its inputs, and returns its outputs. */
  include({ inputs, outputs, nodes, constants }: Trace, valueOf: (input: string) => string): Trace['outputs'] {
    const values = new Map(Object.keys(inputs).map((name) => [name, valueOf(name)]));
    for (const [name, { data, shape }] of constants) values.set(name, this.constant(data, shape));
    for (const { op, inputs, outputs, attributes } of nodes) {
      const operands = inputs.map((name) => values.get(name) ?? name);
      this.multiNode(op, operands, attributes, outputs.length).forEach((value, i) => values.set(outputs[i], value));
    }
    const found = Object.entries(outputs).map(([name, { dtype, value }]) => [
      name,
      { dtype, value: values.get(value)! },
    ]);
    return Object.fromEntries(found) as Trace['outputs'];
  }
}
