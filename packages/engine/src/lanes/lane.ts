// Workers load this file, so it imports no tfjs.
import type { HostTensors } from '../host-tensor.js';
import type { Program } from '../program.js';

/** Holds tensors and programs by name, and runs the one on the other. */
export class Lane<Source> {
  private readonly held: HostTensors = {};
  private readonly programs = new Map<string, Program>();

  constructor(private readonly open: (source: Source) => Program | Promise<Program>) {}

  async load(name: string, source: Source): Promise<void> {
    await this.programs.get(name)?.dispose();
    this.programs.set(name, await this.open(source));
  }

  hold(tensors: HostTensors): void {
    Object.assign(this.held, tensors);
  }

  /** An output with the name of a held tensor replaces it. The others are returned. */
  async run(name: string): Promise<HostTensors> {
    const returned: HostTensors = {};
    for (const [output, tensor] of Object.entries(await this.programs.get(name)!.run(this.held))) {
      (output in this.held ? this.held : returned)[output] = tensor;
    }
    return returned;
  }

  /** Copies of held tensors. */
  read(names: string[]): HostTensors {
    return Object.fromEntries(names.map((name) => [name, { ...this.held[name], data: this.held[name].data.slice() }]));
  }

  async close(): Promise<void> {
    for (const program of this.programs.values()) await program.dispose();
  }
}

/** A call of one of a worker's lane's methods. */
export type Call = {
  [Method in keyof Lane<Uint8Array>]: { method: Method; args: Parameters<Lane<Uint8Array>[Method]> };
}[keyof Lane<Uint8Array>];

export type Answer = { result: HostTensors | undefined } | { error: unknown };

/** The memory of tensors, to hand to another thread without a copy. */
export function buffersOf(tensors: HostTensors = {}): ArrayBuffer[] {
  return [...new Set(Object.values(tensors).map(({ data }) => data.buffer as ArrayBuffer))];
}
