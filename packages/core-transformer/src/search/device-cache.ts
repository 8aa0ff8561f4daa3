import { release, type Values } from '@honyaku/engine';
import type { SlotPlan } from './beam-slots.js';
import { cacheNames, type Cache, type DecoderPlan } from './decoder-plan.js';

const EARLIER_AXES = ['earlier/sentences', undefined, 'earlier/keys'];

/**
 * A cache that never leaves a GPU. A step returns all the keys and values that it attended to, its own first, and the
 * next gathers its slots from them by `pastCells`. The memories stay as they were made, and are read by `batchRows`.
 */
export class DeviceCache implements Cache {
  private readonly heads: number;
  private past: Values; // each [sentence, head, key, headWidth]
  private batchRows?: Int32Array;

  constructor(
    plan: DecoderPlan,
    private readonly memories: Values,
  ) {
    const { heads, width } = plan.network.shape;
    this.heads = heads;
    const nothing = { data: new Float32Array(width), shape: [1, heads, 1, width / heads] };
    this.past = Object.fromEntries(cacheNames(plan, 'self').map((name) => [name, nothing]));
  }

  prepare(inputs: Values, kept: number[], plan: SlotPlan): void {
    for (const [name, memory] of Object.entries(this.memories)) {
      inputs[name] = { ...memory, axes: memory.axes!.with(0, 'batch') };
    }
    for (const [name, tensor] of Object.entries(this.past)) inputs[name] = { ...tensor, axes: EARLIER_AXES };
    this.batchRows = Int32Array.from(kept, (index) => this.batchRows?.[index] ?? index);
    inputs.batchRows = { data: this.batchRows, shape: [kept.length], axes: ['sentences'] };
    const shape = [kept.length, this.heads, plan.slots];
    inputs.pastCells = { data: this.pastCells(kept, plan), shape, axes: ['sentences', undefined, 'slots'] };
  }

  store(outputs: Values): void {
    release(Object.values(this.past));
    for (const name in this.past) this.past[name] = outputs[name];
  }

  close(): void {
    release([...Object.values(this.past), ...Object.values(this.memories)]);
  }

  /** For each slot, its place among the keys of the step before. One that is not in use takes any. */
  private pastCells(kept: number[], { slots, slotOfRow, earlierRows }: SlotPlan): Int32Array {
    const cells = new Int32Array(kept.length * this.heads * slots);
    const keys = Object.values(this.past)[0].shape[2];
    for (let block = 0; earlierRows > 0 && block < kept.length * this.heads; block++) {
      const sentence = Math.floor(block / this.heads);
      const first = (kept[sentence] * this.heads + (block % this.heads)) * keys;
      for (let slot = 0; slot < keys - earlierRows; slot++) cells[block * slots + slot] = first + earlierRows + slot;
      for (let row = 0; row < earlierRows; row++) {
        const slot = slotOfRow[sentence * earlierRows + row];
        if (slot >= 0) cells[block * slots + slot] = first + row;
      }
    }
    return cells;
  }
}
