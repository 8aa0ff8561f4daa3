export interface Encoding {
  ids: number[];
  /** Each piece's span of the text, in UTF-16 units. The byte pieces of one character each span all of it. */
  offsets: [start: number, end: number][];
}

export interface Tokenizer {
  /** Ids run from 0 to `size - 1`. */
  readonly size: number;
  readonly padId: number;
  readonly bosId: number;
  readonly eosId: number;
  /** Every reserved token with its id: `<pad>`, `<s>`, `</s>` and the declared ones. `encode` never gives these ids. */
  readonly reserved: ReadonlyMap<string, number>;
  /** `boundaries`: optional word pre-segmentation, as offsets that no piece may cross. Still reversible. */
  encode(text: string, boundaries?: readonly number[]): number[];
  encodeWithOffsets(text: string, boundaries?: readonly number[]): Encoding;
  /** Leaves reserved tokens out. Broken byte sequences become U+FFFD. */
  decode(ids: ArrayLike<number>): string;
  piece(id: number): string;
  /** A copy with further reserved tokens appended after the last id. Those that it has already keep their ids. */
  withReserved(tokens: readonly string[]): Tokenizer;
  /** The text of `tokenizer.json`: the same bytes for the same model. */
  serialize(): string;
}
