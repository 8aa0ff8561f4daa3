/** Whole numbers and lists of them, or `{ float }`: ONNX tells the two apart. */
export type Attributes = Record<string, number | number[] | string | { float: number }>;

export interface GraphNode {
  op: string;
  inputs: string[];
  outputs: string[];
  attributes: Attributes;
}

export interface GraphConstant {
  data: Float32Array | Int32Array | BigInt64Array;
  shape: number[];
}

/** Element types, as `Cast` takes them. */
export const ElementType = { float32: 1, int32: 6, int64: 7 } as const;

/** Constants up to this size are compared by value, so that equal ones are stored once. */
const SMALL_CONSTANT = 16;

/** An ONNX graph under construction. Values are known by name, and a repeated node or constant is made only once. */
export class Graph {
  readonly nodes: GraphNode[] = [];
  readonly constants = new Map<string, GraphConstant>();
  private readonly nodesByKey = new Map<string, string[]>();
  private readonly constantsByKey = new Map<unknown, string>();

  node(op: string, inputs: string[], attributes: Attributes = {}): string {
    return this.multiNode(op, inputs, attributes, 1)[0];
  }

  multiNode(op: string, inputs: string[], attributes: Attributes, outputCount: number): string[] {
    const key = JSON.stringify([op, inputs, attributes, outputCount]);
    let outputs = this.nodesByKey.get(key);
    if (!outputs) {
      outputs = Array.from({ length: outputCount }, (_, i) => `${op}#${this.nodes.length}.${i}`);
      this.nodes.push({ op, inputs, outputs, attributes });
      this.nodesByKey.set(key, outputs);
    }
    return outputs;
  }

  constant(data: GraphConstant['data'], shape: number[]): string {
    const key = data.length <= SMALL_CONSTANT ? `${data.constructor.name} ${shape.join()} ${data.join()}` : data;
    let name = this.constantsByKey.get(key);
    if (name === undefined || this.constants.get(name)?.shape.join() !== shape.join()) {
      name = `constant#${this.constants.size}`;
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
    return this.node('ConstantOfShape', [shape]);
  }
}
