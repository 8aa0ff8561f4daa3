import { HonyakuError } from '@honyaku/common';
import { BYTE_PIECES, newReserved, SPECIAL_TOKENS, type BpeModel } from './model.js';
import { readModel } from './read-json.js';
import type { Encoding, Tokenizer } from './types.js';
import { WordEncoder } from './word-encoder.js';
import { unitsOf } from './words.js';
import { writeModel } from './write-json.js';

// `ignoreBOM` keeps a leading U+FEFF, which here is text.
const utf8 = new TextDecoder('utf-8', { ignoreBOM: true });

const continuesCharacter = (byte: number | undefined) => byte !== undefined && byte >> 6 === 0b10;

export class BpeTokenizer implements Tokenizer {
  readonly size: number;
  readonly padId: number;
  readonly bosId: number;
  readonly eosId: number;
  readonly reserved: ReadonlyMap<string, number>;
  private readonly idOf: ReadonlyMap<string, number>;
  /** The byte that each byte piece's id stands for. */
  private readonly byteOf: ReadonlyMap<number, number>;
  private readonly words: WordEncoder;

  constructor(private readonly model: BpeModel) {
    const idOf = (this.idOf = new Map(model.pieces.map((piece, id) => [piece, id])));
    this.size = model.pieces.length;
    [this.padId, this.bosId, this.eosId] = SPECIAL_TOKENS.map((token) => idOf.get(token)!);
    this.reserved = new Map(model.reserved.map((token) => [token, idOf.get(token)!]));
    this.byteOf = new Map(BYTE_PIECES.map((piece, byte) => [idOf.get(piece)!, byte]));
    this.words = new WordEncoder(model, idOf);
  }

  encode(text: string, boundaries?: readonly number[]): number[] {
    return this.words.encode(text, boundaries);
  }

  encodeWithOffsets(text: string, boundaries?: readonly number[]): Encoding {
    const ids = this.encode(text, boundaries);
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
    let text = '';
    const bytes: number[] = [];
    const takeBytes = () => (bytes.length > 0 ? utf8.decode(Uint8Array.from(bytes.splice(0))) : '');
    for (let i = 0; i < ids.length; i++) {
      const piece = this.piece(ids[i]);
      const byte = this.byteOf.get(ids[i]);
      if (byte !== undefined) bytes.push(byte);
      else if (!this.reserved.has(piece)) text += takeBytes() + piece;
    }
    text += takeBytes();
    return text.startsWith(' ') ? text.slice(1) : text;
  }

  piece(id: number): string {
    const piece = this.model.pieces[id];
    if (piece !== undefined) return piece;
    throw new HonyakuError(
      'input',
      `No piece has the id ${id} in a vocabulary of ${this.size}; use the tokenizer that made the ids.`,
    );
  }

  withReserved(tokens: readonly string[]): Tokenizer {
    const { pieces, merges, reserved } = this.model;
    const added = newReserved(tokens, reserved);
    const taken = added.find((token) => this.idOf.has(token));
    if (taken !== undefined) {
      throw new HonyakuError(
        'option',
        `Cannot reserve ${JSON.stringify(taken)}: it is already a piece of text; choose another name, such as <tag>.`,
      );
    }
    return new BpeTokenizer({ pieces: [...pieces, ...added], merges, reserved: [...reserved, ...added] });
  }

  serialize(): string {
    return writeModel(this.model);
  }
}

/** Loads the text of a `tokenizer.json`. One that is damaged, or that asks for steps that we lack, is refused. */
export function parseTokenizer(json: string): Tokenizer {
  return new BpeTokenizer(readModel(json));
}
