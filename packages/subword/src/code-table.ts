export const NO_CODE = -1;

/** Looks up a number by code point, faster than a `Map` and no larger than its highest code point needs. */
export class CodeTable {
  private readonly values: Int32Array;

  constructor(entries: readonly (readonly [code: number, value: number])[]) {
    this.values = new Int32Array(entries.reduce((length, [code]) => Math.max(length, code + 1), 0)).fill(NO_CODE);
    for (const [code, value] of entries) this.values[code] = value;
  }

  get(code: number): number {
    return code < this.values.length ? this.values[code] : NO_CODE;
  }
}
