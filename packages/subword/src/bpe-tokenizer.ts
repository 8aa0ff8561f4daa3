import type { BpeModel } from './model.js';
import { PieceTable } from './piece-table.js';
import { Preparation } from './preparation.js';
import type { Encoding, Tokenizer } from './types.js';
import { WordEncoder } from './word-encoder.js';
import { unitsOf } from './words.js';
import { writeModel } from './write-json.js';

const continuesCharacter = (byte: number | undefined) => byte !== undefined && byte >> 6 === 0b10;

export class BpeTokenizer extends PieceTable implements Tokenizer {
  readonly bosId: number;
  private readonly words: WordEncoder;

  constructor(
    private readonly model: BpeModel,
    private readonly preparation = new Preparation(),
  ) {
    super(model.pieces, model.reserved);
    this.bosId = this.idOf.get('<s>')!;
    this.words = new WordEncoder(model, this.idOf);
  }

  prepare(text: string): string {
    return this.preparation.rewrite(text);
  }

  encode(text: string, boundaries?: readonly number[]): number[] {
    if (this.preparation.steps.length === 0) return this.words.encode(text, boundaries);
    if (boundaries) return this.encodeWithOffsets(text, boundaries).ids;
    const prepared = this.prepare(text);
    return this.words.encode(prepared, this.preparation.boundaries(prepared));
  }

  encodeWithOffsets(text: string, boundaries?: readonly number[]): Encoding {
    if (this.preparation.steps.length === 0) return this.locate(text, boundaries);
    const prepared = this.preparation.trace(text);
    const cuts = [...prepared.boundaries(boundaries), ...this.preparation.boundaries(prepared.text)];
    const { ids, offsets } = this.locate(prepared.text, cuts);
    return { ids, offsets: prepared.originalSpans(offsets) };
  }

  /** Encodes a text that needs no preparing. */
  private locate(text: string, boundaries?: readonly number[]): Encoding {
    const ids = this.words.encode(text, boundaries);
    // The added space stands at -1.
    let start = -1;
    let end = -1;
    const offsets = ids.map((id): [number, number] => {
      const byte = this.byteOf.get(id);
      if (!continuesCharacter(byte)) {
        start = end;
        end += byte === undefined ? this.piece(id).length : unitsOf(text.codePointAt(start) ?? 0);
      }
      return [Math.max(start, 0), end];
    });
    return { ids, offsets };
  }

  decode(ids: ArrayLike<number>): string {
    const text = this.join(ids);
    return text.startsWith(' ') ? text.slice(1) : text;
  }

  withReserved(tokens: readonly string[]): BpeTokenizer {
    const table = this.extended(tokens);
    return table ? new BpeTokenizer({ ...this.model, ...table }, this.preparation) : this;
  }

  /** A copy that prepares each text first. Its pieces should have been learned from texts prepared alike. */
  withPreparation(preparation: Preparation): BpeTokenizer {
    return new BpeTokenizer(this.model, preparation);
  }

  serialize(): string {
    return writeModel(this.model, this.preparation.steps);
  }
}
