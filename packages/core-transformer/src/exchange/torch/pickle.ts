/** All that a pickle can reach. It has no other way to name or call anything. */
export interface PickleScope {
  /** The value of a name such as `collections.OrderedDict`. Only functions given here are ever called. */
  global(name: string): unknown;
  persistent(id: unknown): unknown;
}

/** A state dict's pickle has a few thousand. */
const MAX_INSTRUCTIONS = 1_000_000;

/** Reads the part of pickle protocol 2 that `torch.save` writes. Tuples and lists become arrays, and dicts maps. */
export class Unpickler {
  /** How far into the bytes it has read. */
  position = 0;

  constructor(
    private readonly bytes: Buffer,
    private readonly scope: PickleScope,
  ) {}

  take(length: number): Buffer {
    if (!(length >= 0 && this.position + length <= this.bytes.length)) throw new Error('it is cut short');
    return this.bytes.subarray(this.position, (this.position += length));
  }

  private unsigned(length: number): number {
    return this.take(length).readUIntLE(0, length);
  }

  private line(): string {
    return this.take(this.bytes.subarray(this.position, this.position + 256).indexOf('\n') + 1)
      .toString()
      .trim();
  }

  /** The next pickle's value. */
  load(): unknown {
    const stack: unknown[] = [];
    const marks: number[] = [];
    const memo = new Map<number, unknown>();
    const sinceMark = () => stack.splice(marks.pop() ?? 0);
    const append = (items: unknown[]) => items.forEach((item) => (stack.at(-1) as unknown[]).push(item));
    const set = (items: unknown[]) => {
      for (let i = 0; i < items.length; i += 2) (stack.at(-1) as Map<unknown, unknown>).set(items[i], items[i + 1]);
    };
    const call = ([callee, values]: unknown[]) => (callee as (values: unknown) => unknown)(values);
    // The instructions are named as in Python's pickletools.
    const instructions: Record<number, () => unknown> = {
      0x80: /* PROTO */ () => this.take(1),
      0x28: /* MARK */ () => marks.push(stack.length),
      0x4e: /* NONE */ () => stack.push(null),
      0x88: /* NEWTRUE */ () => stack.push(true),
      0x89: /* NEWFALSE */ () => stack.push(false),
      0x4b: /* BININT1 */ () => stack.push(this.unsigned(1)),
      0x4d: /* BININT2 */ () => stack.push(this.unsigned(2)),
      0x4a: /* BININT */ () => stack.push(this.take(4).readInt32LE()),
      // Only the old format's magic number is this long, so its digits will do.
      0x8a: /* LONG1 */ () => stack.push(this.take(this.unsigned(1)).toString('hex')),
      0x58: /* BINUNICODE */ () => stack.push(this.take(this.unsigned(4)).toString()),
      0x29: /* EMPTY_TUPLE */ () => stack.push([]),
      0x85: /* TUPLE1 */ () => stack.push(stack.splice(-1)),
      0x86: /* TUPLE2 */ () => stack.push(stack.splice(-2)),
      0x87: /* TUPLE3 */ () => stack.push(stack.splice(-3)),
      0x74: /* TUPLE */ () => stack.push(sinceMark()),
      0x5d: /* EMPTY_LIST */ () => stack.push([]),
      0x61: /* APPEND */ () => append(stack.splice(-1)),
      0x65: /* APPENDS */ () => append(sinceMark()),
      0x7d: /* EMPTY_DICT */ () => stack.push(new Map()),
      0x73: /* SETITEM */ () => set(stack.splice(-2)),
      0x75: /* SETITEMS */ () => set(sinceMark()),
      0x71: /* BINPUT */ () => memo.set(this.unsigned(1), stack.at(-1)),
      0x72: /* LONG_BINPUT */ () => memo.set(this.unsigned(4), stack.at(-1)),
      0x68: /* BINGET */ () => stack.push(memo.get(this.unsigned(1))),
      0x6a: /* LONG_BINGET */ () => stack.push(memo.get(this.unsigned(4))),
      0x63: /* GLOBAL */ () => stack.push(this.scope.global(`${this.line()}.${this.line()}`)),
      0x51: /* BINPERSID */ () => stack.push(this.scope.persistent(stack.pop())),
      0x52: /* REDUCE */ () => stack.push(call(stack.splice(-2))),
      // It would set a state dict's version numbers, which say nothing about the weights.
      0x62: /* BUILD */ () => stack.pop(),
    };
    for (let count = 0; count < MAX_INSTRUCTIONS; count++) {
      const code = this.unsigned(1);
      if (code === /* STOP */ 0x2e) return stack.pop();
      if (!(code in instructions)) throw new Error('it is not a pickle of plain weights');
      instructions[code]();
    }
    throw new Error('its pickle is too long');
  }
}
