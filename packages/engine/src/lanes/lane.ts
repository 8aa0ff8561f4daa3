// Workers load this file, so it imports no tfjs.
import type { ErrorCode } from '@honyaku/common';
import { download, isOnDevice, release, type Value, type Values } from '../devices/device-tensor.js';
import type { HostTensors } from '../host-tensor.js';
import type { Keep, Program } from '../program.js';

/** Holds tensors and programs by name, and runs the one on the other. */
export class Lane<Source> {
  private readonly held: Values = {};
  private readonly programs = new Map<string, Program<Value>>();

  constructor(private readonly open: (source: Source, keep: Keep) => Program<Value> | Promise<Program<Value>>) {}

  async load(name: string, source: Source): Promise<void> {
    await this.programs.get(name)?.dispose();
    this.programs.set(name, await this.open(source, (output) => output in this.held));
  }

  hold(values: Values): void {
    release(Object.keys(values).map((name) => this.held[name]));
    Object.assign(this.held, values);
  }

  /** An output with the name of a held tensor replaces it, unless `replace` is false. The others are returned. */
  async run(name: string, replace = true): Promise<HostTensors> {
    const [replacements, returned]: Values[] = [{}, {}];
    for (const [output, value] of Object.entries(await this.programs.get(name)!.run(this.held))) {
      (replace && output in this.held ? replacements : returned)[output] = value;
    }
    this.hold(replacements);
    return returned as HostTensors;
  }

  /** Copies of held tensors. */
  read(names: string[]): Promise<HostTensors> {
    const copy = (value: Value) => (isOnDevice(value) ? value : { ...value, data: value.data.slice() });
    return download(Object.fromEntries(names.map((name) => [name, copy(this.held[name])])));
  }

  async close(): Promise<void> {
    release(Object.values(this.held));
    for (const program of this.programs.values()) await program.dispose();
  }
}

/** A call of one of a worker's lane's methods. */
export type Call = {
  [Method in keyof Lane<Uint8Array>]: { method: Method; args: Parameters<Lane<Uint8Array>[Method]> };
}[keyof Lane<Uint8Array>];

/** An error's own fields do not cross between threads, so a `HonyakuError`'s code goes beside it. */
export type Answer = { result: HostTensors | undefined } | { error: Error; code?: ErrorCode };

/** The memory of tensors, to hand to another thread without a copy. */
export function buffersOf(tensors: HostTensors = {}): ArrayBuffer[] {
  return [...new Set(Object.values(tensors).map(({ data }) => data.buffer as ArrayBuffer))];
}
