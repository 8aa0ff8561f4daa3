import { sizeOfShape } from '@honyaku/engine';
import { z } from 'zod';
import { toFloat32, type StoredTensor, type StoredTensors } from '../stored-tensor.js';
import { Unpickler, type PickleScope } from './pickle.js';

/** 0x1950a86a20f9469cfc6c, with which the format before PyTorch 1.6 starts. */
const OLD_MAGIC = '6cfc9c46f9206aa85019';

const STORAGE_TYPES = new Map([
  ['torch.FloatStorage', { dtype: 'F32', itemBytes: 4 }],
  ['torch.HalfStorage', { dtype: 'F16', itemBytes: 2 }],
  ['torch.BFloat16Storage', { dtype: 'BF16', itemBytes: 2 }],
  // BERT's checkpoints hold a list of positions, which is never read.
  ['torch.LongStorage', { dtype: 'I64', itemBytes: 8 }],
]);

/** Numbers that tensors are views of. The bytes come after the pickle. */
class Storage {
  bytes: Uint8Array = new Uint8Array();
  constructor(readonly type: { dtype: string; itemBytes: number }) {}
}

const natural = z.int().min(0);
const lengths = z.array(natural).max(2);
const storageId = z.tuple([z.literal('storage'), z.enum([...STORAGE_TYPES.keys()]), z.string()], z.unknown());
const tensorArguments = z.tuple([z.instanceof(Storage), natural, lengths, lengths], z.unknown());

class View implements StoredTensor {
  constructor(
    private readonly storage: Storage,
    private readonly offset: number,
    readonly shape: number[],
    private readonly strides: number[],
  ) {}

  values(): Float32Array {
    const { storage, offset, shape, strides } = this;
    const { dtype, itemBytes } = storage.type;
    const end = shape.reduce((last, length, axis) => last + (length - 1) * strides[axis], offset + 1);
    if (!(end * itemBytes <= storage.bytes.length)) throw new Error('a tensor is cut short');
    const stored = toFloat32(dtype, storage.bytes.subarray(offset * itemBytes, end * itemBytes));
    const [columns, across, down] = [shape.at(-1)!, strides.at(-1)!, strides[0]];
    if (across === 1 && (sizeOfShape(shape) === columns || down === columns)) return stored;
    return new Float32Array(sizeOfShape(shape)).map(
      (_, i) => stored[Math.floor(i / columns) * down + (i % columns) * across],
    );
  }
}

const CONSTRUCTORS = new Map<string, (values: unknown) => unknown>([
  ['collections.OrderedDict', () => new Map()],
  ['torch._utils._rebuild_parameter', (values) => (values as unknown[])[0]],
  [
    'torch._utils._rebuild_tensor_v2',
    (values) => {
      const [storage, offset, shape, strides] = tensorArguments.parse((values as unknown[]).slice(0, 4));
      return new View(storage, offset, shape, strides);
    },
  ],
]);

/** It notes in `storages` each one that the pickle names. */
function scopeOf(storages: Map<string, Storage>): PickleScope {
  return {
    global(name) {
      const value = STORAGE_TYPES.has(name) ? name : CONSTRUCTORS.get(name);
      if (value) return value;
      throw new Error(`it asks for ${JSON.stringify(name)}, and only floating-point weights are read from a pickle`);
    },
    persistent(id) {
      const [, type, key] = storageId.parse((id as unknown[]).slice(0, 3));
      return storages.getOrInsertComputed(key, () => new Storage(STORAGE_TYPES.get(type)!));
    },
  };
}

/** A folder of `data.pkl` and one file for each storage, zipped with no compression. */
async function readZipFormat(file: Buffer, storages: Map<string, Storage>): Promise<unknown> {
  const { unzipSync } = await import('fflate');
  let claimed = 0;
  const filter = ({ size, compression }: { size: number; compression: number }) => {
    if (compression === 0 && (claimed += size + 1) <= file.length) return true;
    throw new Error('it is compressed, or holds less than it claims');
  };
  const entries = new Map(
    Object.entries(unzipSync(file, { filter })).map(([path, bytes]) => [path.slice(path.indexOf('/') + 1), bytes]),
  );
  if (Buffer.from(entries.get('byteorder') ?? []).toString() === 'big') throw new Error('it is big-endian');
  const state = new Unpickler(Buffer.from(entries.get('data.pkl') ?? []), scopeOf(storages)).load();
  for (const [key, storage] of storages) storage.bytes = entries.get(`data/${key}`) ?? storage.bytes;
  return state;
}

/** Five pickles, and then each storage after its length. */
function readOldFormat(file: Buffer, storages: Map<string, Storage>): unknown {
  const reader = new Unpickler(file, scopeOf(storages));
  if (reader.load() !== OLD_MAGIC) throw new Error('PyTorch did not write it');
  const [, , state, keys] = Array.from({ length: 4 }, () => reader.load());
  for (const key of keys as string[]) {
    const storage = storages.get(key)!;
    storage.bytes = reader.take(Number(reader.take(8).readBigUInt64LE()) * storage.type.itemBytes);
  }
  return state;
}

/** Reads what `torch.save` wrote of a state dict, running none of it. It throws a plain error at any fault. */
export async function readStateDict(file: Buffer): Promise<StoredTensors> {
  const isZip = file.toString('latin1', 0, 2) === 'PK';
  const state = await (isZip ? readZipFormat : readOldFormat)(file, new Map());
  return Object.fromEntries(z.map(z.string(), z.instanceof(View)).parse(state));
}
