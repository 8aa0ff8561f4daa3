import type { HostTensor, HostTensors, Values } from '@honyaku/engine';
import type { SlotPlan } from './beam-slots.js';
import { cacheNames, type Cache, type DecoderPlan } from './decoder-plan.js';
import { discard } from './discard.js';

const PAST_AXES = ['sentences', undefined, 'slots'];

/** Moves sentences of `size` values each, in place. Only those from past the new end ever move. */
function moveSentences(data: HostTensor['data'], size: number, kept: number[]): void {
  kept.forEach((from, to) => from !== to && data.copyWithin(to * size, from * size, (from + 1) * size));
}

/** Keeps the given sentences of a tensor `[sentence, ...]`, in place. */
export function keepSentences(tensor: HostTensor, kept: number[]): HostTensor {
  const { data, shape, axes } = tensor;
  if (kept.length === shape[0]) return tensor;
  const size = data.length / shape[0];
  moveSentences(data, size, kept);
  return { data: data.subarray(0, kept.length * size), shape: shape.with(0, kept.length), axes };
}

/**
 * A cache in JavaScript's memory. The runtime reads inputs where they lie and copies every output, so a step returns
 * only its own keys and values, as `fresh`, and they are put in their slots here.
 */
export class HostCache implements Cache {
  private readonly names: string[];
  private readonly heads: number;
  private readonly headWidth: number;
  private sentences = 0;
  private slots = 0;
  private fresh?: Float32Array; // [name, sentence, head, row, headWidth]

  constructor(
    plan: DecoderPlan,
    private readonly memories: HostTensors,
    /** One for each of self-attention's tensors. They serve batch after batch, since new memory is slow to touch. */
    private readonly buffers: Float32Array[],
  ) {
    this.names = cacheNames(plan, 'self');
    this.heads = plan.network.shape.heads;
    this.headWidth = plan.network.shape.width / this.heads;
  }

  prepare(inputs: Values, kept: number[], plan: SlotPlan): void {
    const { memories, heads, headWidth } = this;
    if (kept.length !== this.sentences) {
      for (const name in memories) inputs[name] = memories[name] = keepSentences(memories[name], kept);
      for (const buffer of this.buffers) moveSentences(buffer, heads * this.slots * headWidth, kept);
    }
    if (kept.length !== this.sentences || plan.slots > this.slots) {
      const shape = [kept.length, heads, plan.slots, headWidth];
      this.names.forEach((name, index) => {
        inputs[name] = { data: this.widened(index, kept.length * heads, plan.slots), shape, axes: PAST_AXES };
      });
    }
    if (this.fresh) this.place(this.fresh, kept, plan);
    discard(this.fresh);
    this.sentences = kept.length;
    this.slots = plan.slots;
  }

  store({ fresh }: Values): void {
    this.fresh = (fresh as HostTensor<Float32Array>).data;
  }

  close(): void {
    for (const { data } of Object.values(this.memories)) discard(data);
  }

  /** Gives each of a buffer's blocks `[slot, headWidth]` the given number of slots. The mask hides what the new ones hold. */
  private widened(index: number, blocks: number, slots: number): Float32Array {
    const [before, after] = [this.slots * this.headWidth, slots * this.headWidth];
    let buffer = this.buffers[index] ?? new Float32Array(0);
    if (buffer.length < blocks * after) {
      const earlier = buffer.subarray(0, blocks * before);
      (buffer = this.buffers[index] = new Float32Array(2 * blocks * after)).set(earlier);
    }
    for (let block = blocks - 1; block > 0 && before > 0 && after > before; block--) {
      buffer.copyWithin(block * after, block * before, (block + 1) * before);
    }
    return buffer.subarray(0, blocks * after);
  }

  private place(fresh: Float32Array, kept: number[], { slots, slotOfRow, earlierRows: rows }: SlotPlan): void {
    const { heads, headWidth, sentences } = this;
    for (let index = 0; index < this.names.length; index++) {
      const buffer = this.buffers[index];
      for (let cell = 0; cell < slotOfRow.length; cell++) {
        if (slotOfRow[cell] < 0) continue;
        const sentence = Math.floor(cell / rows);
        let from = ((index * sentences + kept[sentence]) * heads * rows + (cell % rows)) * headWidth;
        let to = (sentence * heads * slots + slotOfRow[cell]) * headWidth;
        for (let head = 0; head < heads; head++, from += rows * headWidth, to += slots * headWidth) {
          buffer.set(fresh.subarray(from, from + headWidth), to);
        }
      }
    }
  }
}
