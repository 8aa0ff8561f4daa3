import { mapValues, type HostTensor, type HostTensors } from '@honyaku/engine';
import { HIDDEN } from '../data/layout.js';
import type { DecoderStep } from './search.js';

/** Room is added for this many steps at a time. */
const GROWTH = 4;

/** Keeps the given sentences of a tensor `[sentence, ...]`, in place. */
export function keepSentences(tensor: HostTensor, kept: number[]): HostTensor {
  const { data, shape } = tensor;
  if (kept.length === shape[0]) return tensor;
  const size = data.length / shape[0];
  kept.forEach((from, to) => from !== to && data.copyWithin(to * size, from * size, (from + 1) * size));
  return { ...tensor, data: data.subarray(0, kept.length * size), shape: shape.with(0, kept.length) };
}

/** Copies each `[slot, headWidth]` block of `from` into `to`, starting at a slot. */
function copySlots(from: HostTensor, to: HostTensor, slot: number): void {
  const [sentences, heads, slots, headWidth] = from.shape;
  const size = slots * headWidth;
  for (let block = 0; block < sentences * heads; block++) {
    to.data.set(from.data.subarray(block * size, (block + 1) * size), (block * to.shape[2] + slot) * headWidth);
  }
}

/**
 * Self-attention's past keys and values for a batch of beams, each `[sentence, head, slot, headWidth]`.
 *
 * Every row of every step gets a slot and stays there. When the beam is reordered nothing moves: a row sees its own
 * ancestors' slots through a mask.
 */
export class BeamCache {
  private tensors: HostTensors;
  private slots = 0;
  private steps = 0;
  /** Hides all but each row's ancestors, `[sentence, 1, row, slot]`. */
  private bias: HostTensor = { data: new Float32Array(0), shape: [0, 1, 0, 0] };

  constructor(
    names: string[],
    sentences: number,
    private readonly rows: number,
    { heads, width }: { heads: number; width: number },
  ) {
    const empty = { data: new Float32Array(0), shape: [sentences, heads, 0, width / heads] };
    this.tensors = Object.fromEntries(names.map((name) => [name, empty]));
  }

  /** The cached tensors and the mask for the next step. */
  prepare(step: DecoderStep): { past: HostTensors; bias: HostTensor } {
    this.tensors = mapValues(this.tensors, (tensor) => keepSentences(tensor, step.kept));
    if ((this.steps + 1) * this.rows > this.slots) this.grow();
    this.bias = this.inheritAncestors(step);
    return { past: this.tensors, bias: this.bias };
  }

  /** Stores the step's own keys and values, each `[sentence, head, row, headWidth]`. */
  append(fresh: HostTensors): void {
    for (const [name, tensor] of Object.entries(this.tensors)) copySlots(fresh[name], tensor, this.steps * this.rows);
    this.steps++;
  }

  private grow(): void {
    this.slots += GROWTH * this.rows;
    this.tensors = mapValues(this.tensors, (old) => {
      const [sentences, heads, , headWidth] = old.shape;
      const data = new Float32Array(sentences * heads * this.slots * headWidth);
      const grown = { data, shape: old.shape.with(2, this.slots), axes: ['sentences', undefined, 'slots'] };
      copySlots(old, grown, 0);
      return grown;
    });
  }

  private inheritAncestors({ kept, parents }: DecoderStep): HostTensor {
    const { rows, slots, steps, bias: earlier } = this;
    const data = new Float32Array(parents.length * slots).fill(HIDDEN);
    for (let index = 0; steps > 0 && index < parents.length; index++) {
      const from = (kept[Math.floor(index / rows)] * rows + parents[index]) * earlier.shape[3];
      data.set(earlier.data.subarray(from, from + (steps - 1) * rows), index * slots);
      data[index * slots + (steps - 1) * rows + parents[index]] = 0;
    }
    return { data, shape: [kept.length, 1, rows, slots], axes: ['sentences', undefined, undefined, 'slots'] };
  }
}

/** Among the rows of the step being run, each sees only itself, `[sentence, 1, row, row]`. */
export function ownRowBias(sentences: number, rows: number): HostTensor {
  const isOwn = (cell: number) => Math.floor(cell / rows) % rows === cell % rows;
  const data = new Float32Array(sentences * rows * rows).map((_, cell) => (isOwn(cell) ? 0 : HIDDEN));
  return { data, shape: [sentences, 1, rows, rows], axes: ['sentences'] };
}
