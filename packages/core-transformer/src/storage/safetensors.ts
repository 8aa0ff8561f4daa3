import { createHash } from 'node:crypto';
import { HonyakuError } from '@honyaku/common';
import { mapValues, sizeOfShape } from '@honyaku/engine';
import { z } from 'zod';
import type { Weights } from '../model/parameters.js';
import { readWhole, writeWhole } from './files.js';
import { SIZE_LIMITS } from './read-inside.js';

const LENGTH_BYTES = 8;

const natural = z.int().min(0);
const entrySchema = z.object({ dtype: z.string(), shape: z.array(natural), data_offsets: z.tuple([natural, natural]) });
const headerSchema = z.object({ __metadata__: z.record(z.string(), z.string()).default({}) }).catchall(entrySchema);

export function sha256(parts: Iterable<Uint8Array | string>): string {
  const hash = createHash('sha256');
  for (const part of parts) hash.update(part);
  return hash.digest('hex');
}

export const bytesOf = (tensors: Weights) =>
  Object.values(tensors).map(({ data }) => new Uint8Array(data.buffer, data.byteOffset, data.byteLength));

/** The format has no checksum, so one goes into the metadata: a flipped bit would otherwise translate wrongly. */
export function writeSafetensors(path: string, tensors: Weights, metadata: Record<string, string> = {}): Promise<void> {
  const body = bytesOf(tensors);
  let end = 0;
  const entries = mapValues(tensors, ({ data, shape }) => ({
    dtype: 'F32',
    shape,
    data_offsets: [end, (end += data.byteLength)],
  }));
  const json = Buffer.from(JSON.stringify({ __metadata__: { ...metadata, sha256: sha256(body) }, ...entries }));
  // Spaces pad the header, so that the tensors are aligned.
  const header = Buffer.alloc(LENGTH_BYTES + Math.ceil(json.length / 8) * 8, ' ');
  header.writeBigUInt64LE(BigInt(header.length - LENGTH_BYTES));
  json.copy(header, LENGTH_BYTES);
  return writeWhole(path, [header, ...body]);
}

/** Each tensor's bytes, of whatever type. It throws a plain error at any fault, for the caller to word. */
export function safetensorsEntries(file: Buffer) {
  const start = LENGTH_BYTES + Number(file.readBigUInt64LE());
  if (start > SIZE_LIMITS.text) throw new Error('the header is too long');
  const { __metadata__: metadata, ...entries } = headerSchema.parse(
    JSON.parse(file.toString('utf8', LENGTH_BYTES, start)),
  );
  const body = file.subarray(start);
  let claimed = 0;
  const tensors = mapValues(entries, ({ dtype, shape, data_offsets: [from, to] }) => {
    // Tensors that overlapped could make a small file fill the memory.
    if (to < from || to > body.length || (claimed += to - from) > body.length) throw new Error('a tensor is cut short');
    return { dtype, shape, bytes: body.subarray(from, to) };
  });
  return { tensors, metadata, body };
}

export function parseSafetensors(file: Buffer, path: string): { tensors: Weights; metadata: Record<string, string> } {
  try {
    const { tensors, metadata, body } = safetensorsEntries(file);
    if (metadata.sha256 && metadata.sha256 !== sha256([body])) throw new Error('the checksum differs');
    const copies = mapValues(tensors, ({ dtype, shape, bytes }) => {
      if (dtype !== 'F32' || bytes.length !== 4 * sizeOfShape(shape)) throw new Error('a tensor is not float32');
      return { data: new Float32Array(new Uint8Array(bytes).buffer), shape };
    });
    return { tensors: copies, metadata };
  } catch (cause) {
    const message = `${path} is damaged, cut short or not float32 safetensors; copy it again, or train again.`;
    throw new HonyakuError('model', message, { cause });
  }
}

export const readSafetensors = async (path: string) => parseSafetensors(await readWhole(path), path);
