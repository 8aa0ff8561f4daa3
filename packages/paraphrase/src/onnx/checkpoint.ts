import { basename } from 'node:path';
import { TensorProto_DataType as DataType } from 'onnx-buf';
import { z } from 'zod';
import { BinaryFile } from '../binary-file.js';
import { storeIn, type Builder } from './builder.js';

/** Adds a weight to a graph as float32, if there is one of that name. It throws a plain error at any fault. */
export type Checkpoint = (builder: Builder, name: string) => string | undefined;

export type StateDict = Record<string, { shape: number[]; values(): Float32Array }>;

const LENGTH_BYTES = 8;
const TYPES: Record<string, DataType> = { F32: DataType.FLOAT, F16: DataType.FLOAT16, BF16: DataType.BFLOAT16 };
const entrySchema = z.object({ dtype: z.string(), shape: z.array(z.int()), data_offsets: z.tuple([z.int(), z.int()]) });

function headerOf(path: string) {
  const file = new BinaryFile(path);
  try {
    const start = LENGTH_BYTES + Number(file.read(0, LENGTH_BYTES).readBigUInt64LE());
    if (start > file.size) throw new Error('it is cut short, or is only a Git LFS pointer');
    const entries = JSON.parse(file.read(LENGTH_BYTES, start - LENGTH_BYTES).toString()) as Record<string, unknown>;
    return { entries, start, size: file.size };
  } finally {
    file.close();
  }
}

/** Only the header is read: the graph points at the weights where they lie. */
export function safetensorsCheckpoint(path: string): Checkpoint {
  const { entries, start, size } = headerOf(path);
  return (builder, name) => {
    if (!(name in entries)) return undefined;
    const { dtype, shape, data_offsets: offsets } = entrySchema.parse(entries[name]);
    if (!(dtype in TYPES)) throw new Error(`it has weights of the type ${dtype}`);
    if (start + offsets[1] > size) throw new Error('it is cut short');
    const tensor = builder.tensor(TYPES[dtype], shape);
    storeIn(tensor, { location: basename(path), offset: start + offsets[0], length: offsets[1] - offsets[0] });
    return dtype === 'F32' ? tensor.name : builder.node('Cast', [tensor.name], { to: DataType.FLOAT });
  };
}

export const stateDictCheckpoint =
  (state: StateDict): Checkpoint =>
  (builder, name) =>
    name in state ? builder.tensor(DataType.FLOAT, state[name].shape, state[name].values()).name : undefined;
