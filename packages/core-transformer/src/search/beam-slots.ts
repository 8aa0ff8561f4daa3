import type { HostTensor } from '@honyaku/engine';
import { HIDDEN } from '../data/layout.js';
import { KEYS_MULTIPLE, roundUp, WIDEST_PLAIN_HEAD } from './padding.js';
import type { DecoderStep } from './search.js';

/** What a cache must do before a step. */
export interface SlotPlan {
  /** For each sentence. The number never falls. */
  slots: number;
  /** The slot for each row of the step before, `[sentence, earlier row]`, or -1 if no row continues it. */
  slotOfRow: Int32Array;
  earlierRows: number;
  /** Hides all but each row's ancestors, `[sentence, 1, row, slot]`. */
  ancestry: HostTensor;
}

/** Among the rows of the step being run, each sees only itself, `[sentence, 1, row, row]`. */
export function ownRowMask(sentences: number, rows: number, rowAxis?: string): HostTensor {
  const data = new Float32Array(sentences * rows * rows).fill(HIDDEN);
  for (let row = 0; row < sentences * rows; row++) data[row * rows + (row % rows)] = 0;
  return { data, shape: [sentences, 1, rows, rows], axes: ['sentences', undefined, rowAxis, rowAxis] };
}

/**
 * Decides where self-attention's past keys and values lie. A sentence's rows share one set of slots, and nothing moves
 * when the beam is reordered: each row sees its own ancestors through a mask. Most of a beam soon has the same
 * ancestors, so giving out the slots of dead paths again keeps their number near the length, not the beam times it.
 */
export class BeamSlots {
  private slots = 0;
  private rows = 0;
  private steps = 0;
  /** Each row's ancestors' slots, `[sentence, row, step]`. */
  private ancestors = new Int32Array(0);

  constructor(
    private readonly headWidth: number,
    private readonly rowAxis?: string,
  ) {}

  advance({ kept, rows, parents }: DecoderStep): SlotPlan {
    const { steps, rows: earlierRows, ancestors: earlier } = this;
    const ancestors = new Int32Array(parents.length * steps);
    const slotOfRow = new Int32Array(kept.length * earlierRows).fill(-1);
    // For each slot, the last sentence that was seen to use it.
    const user = new Int32Array(this.slots + earlierRows).fill(-1);
    // The batch has a say in the number of slots, except where that would show in the results.
    let slots = Math.max(this.slots, this.headWidth > WIDEST_PLAIN_HEAD ? steps * rows : 0, 1);
    for (let sentence = 0; steps > 0 && sentence < kept.length; sentence++) {
      const [first, end] = [sentence * rows, (sentence + 1) * rows];
      for (let row = first; row < end; row++) {
        const from = (kept[sentence] * earlierRows + parents[row]) * (steps - 1);
        for (let step = 0; step < steps - 1; step++)
          user[(ancestors[row * steps + step] = earlier[from + step])] = sentence;
      }
      let free = 0;
      for (let row = first; row < end; row++) {
        const parent = sentence * earlierRows + parents[row];
        if (slotOfRow[parent] < 0) {
          while (user[free] === sentence) free++;
          slotOfRow[parent] = free++;
        }
        ancestors[(row + 1) * steps - 1] = slotOfRow[parent];
      }
      slots = Math.max(slots, free);
    }
    slots = roundUp(rows + slots, KEYS_MULTIPLE) - rows;
    this.ancestors = ancestors;
    this.slots = slots;
    this.rows = rows;
    const ancestry = this.mask(kept.length);
    this.steps++;
    return { slots, slotOfRow, earlierRows, ancestry };
  }

  private mask(sentences: number): HostTensor {
    const { ancestors, slots, rows, steps } = this;
    const data = new Float32Array(sentences * rows * slots).fill(HIDDEN);
    for (let row = 0; row < sentences * rows; row++) {
      for (let step = 0; step < steps; step++) data[row * slots + ancestors[row * steps + step]] = 0;
    }
    return { data, shape: [sentences, 1, rows, slots], axes: ['sentences', undefined, this.rowAxis, 'slots'] };
  }
}
