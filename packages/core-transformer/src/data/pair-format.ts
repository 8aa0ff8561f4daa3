import type { ParallelRecord } from '@honyaku/corpus';
import type { Side } from '../model/architecture.js';
import type { Tokenizers } from '../model/plugin.js';

// An encoded pair is a run of int32: its record's index, three lengths, the source ids, the target ids, and the record
// as JSON if a plug-in will read it.

/** Part of every cache key. Raise it when this layout changes, or what goes into an encoded corpus. */
export const PAIR_FORMAT = 1;
const HEADER = 4;

export function encodePair({ source, target }: ParallelRecord, tokenizers: Tokenizers): Record<Side, number[]> {
  return { source: tokenizers.source.encode(source.trim()), target: tokenizers.target.encode(target.trim()) };
}

export function packPair(index: number, { source, target }: Record<Side, number[]>, json = ''): Uint8Array {
  const jsonBytes = Buffer.byteLength(json);
  const numbers = [index, source.length, target.length, jsonBytes].concat(source, target);
  const packed = Buffer.alloc(4 * (numbers.length + Math.ceil(jsonBytes / 4)));
  numbers.forEach((value, place) => packed.writeInt32LE(value, 4 * place));
  packed.write(json, 4 * numbers.length);
  return packed;
}

/** Packed pairs, end to end. */
export class PackedPairs {
  /** How many rows each pair takes on each side: its tokens, and the start or end token. */
  readonly rows: Int32Array[];
  private readonly starts: number[] = [];

  constructor(private readonly data: Int32Array) {
    for (let at = 0; at < data.length; at += HEADER + data[at + 1] + data[at + 2] + Math.ceil(data[at + 3] / 4)) {
      this.starts.push(at);
    }
    this.rows = [1, 2].map((field) => Int32Array.from(this.starts, (at) => data[at + field] + 1));
  }

  pair(place: number) {
    const { data } = this;
    const at = this.starts[place];
    const [index, sourceLength, targetLength, jsonBytes] = data.subarray(at, at + HEADER);
    const [middle, end] = [at + HEADER + sourceLength, at + HEADER + sourceLength + targetLength];
    const json = Buffer.from(data.buffer, data.byteOffset + 4 * end, jsonBytes).toString();
    const sequences = { source: data.subarray(at + HEADER, middle), target: data.subarray(middle, end) };
    return { index, sequences, record: json ? (JSON.parse(json) as ParallelRecord) : undefined };
  }
}
