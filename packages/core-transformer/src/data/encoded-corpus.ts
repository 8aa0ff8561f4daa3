import { HonyakuError } from '@honyaku/common';
import type { ParallelRecord } from '@honyaku/corpus';
import type { Side } from '../model/architecture.js';
import type { Lengths } from '../model/config.js';
import type { Tokenizers } from '../model/plugin.js';
import type { RowCounts } from './batcher.js';

/** Many sentences' ids, end to end in one array. */
class PackedIds {
  private ids = new Int32Array(1024);
  private readonly starts = [0];

  push(ids: number[]): void {
    const start = this.starts[this.starts.length - 1];
    if (start + ids.length > this.ids.length) {
      const grown = new Int32Array(2 * (start + ids.length));
      grown.set(this.ids);
      this.ids = grown;
    }
    this.ids.set(ids, start);
    this.starts.push(start + ids.length);
  }

  at(index: number): Int32Array {
    return this.ids.subarray(this.starts[index], this.starts[index + 1]);
  }

  lengths(): Int32Array {
    return new Int32Array(this.starts.length - 1).map((_, index) => this.starts[index + 1] - this.starts[index]);
  }
}

export const isBlank = ({ source, target }: ParallelRecord) => !source.trim() || !target.trim();

export function encodePair({ source, target }: ParallelRecord, tokenizers: Tokenizers): Record<Side, number[]> {
  return { source: tokenizers.source.encode(source.trim()), target: tokenizers.target.encode(target.trim()) };
}

function describeLengths(lengths: Int32Array): Lengths {
  const sorted = lengths.toSorted();
  return { usual: sorted[Math.floor(0.99 * sorted.length)], longest: sorted[sorted.length - 1] };
}

/** The pairs that can be trained on, as token ids. */
export class EncodedCorpus {
  readonly rows: RowCounts;
  readonly lengths: Record<Side, Lengths>;
  /** In one epoch, with the end tokens. */
  readonly targetTokens: number;
  readonly skipped = { blank: 0, long: 0 };
  private readonly source = new PackedIds();
  private readonly target = new PackedIds();
  private readonly recordIndices: number[] = [];

  constructor(
    private readonly records: readonly ParallelRecord[],
    tokenizers: Tokenizers,
    maxLength: number,
  ) {
    records.forEach((record, index) => {
      const pair = isBlank(record) ? undefined : encodePair(record, tokenizers);
      if (!pair) this.skipped.blank++;
      else if (Math.max(pair.source.length, pair.target.length) > maxLength) this.skipped.long++;
      else {
        this.source.push(pair.source);
        this.target.push(pair.target);
        this.recordIndices.push(index);
      }
    });
    if (this.size === 0) {
      const cure = 'put one sentence on each line, or raise training.maxLength';
      throw new HonyakuError('input', `Every training pair has more than ${maxLength} tokens on a side; ${cure}.`);
    }
    const [source, target] = [this.source.lengths(), this.target.lengths()];
    this.rows = [source, target].map((side) => side.map((length) => length + 1));
    this.lengths = { source: describeLengths(source), target: describeLengths(target) };
    this.targetTokens = target.reduce((total, length) => total + length + 1, 0);
  }

  get size(): number {
    return this.recordIndices.length;
  }

  /** `index` is the record's place among all those given, the skipped ones included. */
  pair(place: number) {
    const index = this.recordIndices[place];
    const sequences = { source: this.source.at(place), target: this.target.at(place) };
    return { index, record: this.records[index], sequences };
  }
}
