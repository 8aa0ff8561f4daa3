export interface Encoding {
  ids: number[];
  /** Each piece's span of the text as given, in UTF-16 units. Pieces made from one character each span all of it. */
  offsets: [start: number, end: number][];
}

export interface Tokenizer {
  /** Ids run from 0 to `size - 1`. */
  readonly size: number;
  readonly padId: number;
  /** What a decoder starts from. In a Marian model it is the padding token. */
  readonly bosId: number;
  readonly eosId: number;
  /**
   * Every reserved token with its id: `<pad>`, `<s>`, `</s>` and the declared ones. `encode` never gives these ids,
   * except that an imported vocabulary has `<unk>` for what it lacks.
   */
  readonly reserved: ReadonlyMap<string, number>;
  /** The text after any NFKC and lower-casing that this tokenizer was given. `encode` does this by itself. */
  prepare(text: string): string;
  /** `boundaries`: optional word pre-segmentation, as offsets that no piece may cross. */
  encode(text: string, boundaries?: readonly number[]): number[];
  encodeWithOffsets(text: string, boundaries?: readonly number[]): Encoding;
  /** Leaves reserved tokens out. Broken byte sequences become U+FFFD. */
  decode(ids: ArrayLike<number>): string;
  piece(id: number): string;
  /** One with further reserved tokens appended after the last id. Those that it has already keep their ids. */
  withReserved(tokens: readonly string[]): Tokenizer;
  /** The text of `tokenizer.json`: the same bytes for the same model. */
  serialize(): string;
}
