import type { Encoding } from './types.js';
import { checkedBoundaries } from './words.js';

/** A text made from another, such as its normal form, that remembers where each of its UTF-16 units came from. */
export class Rewritten {
  text = '';
  private readonly starts: number[] = [];
  private readonly ends: number[] = [];

  constructor(private readonly original: string) {}

  /** Adds what the original's span from `start` to `end` became. */
  append(part: string, start: number, end: number): void {
    this.text += part;
    for (let unit = 0; unit < part.length; unit++) {
      this.starts.push(start);
      this.ends.push(end);
    }
  }

  /** Boundaries in the original, as boundaries here. One inside characters that were joined moves past them. */
  boundaries(inOriginal: readonly number[] = []): number[] {
    let unit = 0;
    return checkedBoundaries(this.original, inOriginal).map((boundary) => {
      while (unit < this.text.length && this.starts[unit] < boundary) unit++;
      return unit;
    });
  }

  /** Spans here, as spans of the original. */
  originalSpans(offsets: Encoding['offsets']): Encoding['offsets'] {
    return offsets.map(([start, end]) => [this.starts[start], start < end ? this.ends[end - 1] : this.starts[start]]);
  }
}
