import { mapValues, sizeOfShape } from '@honyaku/engine';
import { safetensorsEntries } from '../storage/safetensors.js';

/** A tensor in someone else's file. Nothing is allocated for it until its shape has been checked. */
export interface StoredTensor {
  shape: number[];
  /** Throws a plain error if the file does not hold what it claims. */
  values(): Float32Array;
}

export type StoredTensors = Record<string, StoredTensor>;

/** Copies little-endian numbers of a type, named as safetensors names it. */
export function toFloat32(dtype: string, bytes: Uint8Array): Float32Array {
  const { buffer } = new Uint8Array(bytes);
  if (dtype === 'F32') return new Float32Array(buffer);
  if (dtype === 'BF16')
    return new Float32Array(new Uint32Array(new Uint16Array(buffer)).map((bits) => bits << 16).buffer);
  if (dtype !== 'F16') throw new Error(`it has weights of the type ${JSON.stringify(dtype)}`);
  return new Float32Array(new Float16Array(buffer));
}

export function readForeignSafetensors(file: Buffer): StoredTensors {
  return mapValues(safetensorsEntries(file).tensors, ({ dtype, shape, bytes }) => ({
    shape,
    values() {
      const values = toFloat32(dtype, bytes);
      if (values.length !== sizeOfShape(shape)) throw new Error('a tensor is cut short');
      return values;
    },
  }));
}
