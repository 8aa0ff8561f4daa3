import { HonyakuError } from '@honyaku/common';
import { BYTE_PIECES, newReserved } from './model.js';

// `ignoreBOM` keeps a leading U+FEFF, which here is text.
const utf8 = new TextDecoder('utf-8', { ignoreBOM: true });

/** The pieces and their ids: what every kind of tokenizer has. */
export class PieceTable {
  readonly size: number;
  readonly padId: number;
  readonly eosId: number;
  readonly reserved: ReadonlyMap<string, number>;
  protected readonly idOf: ReadonlyMap<string, number>;
  /** The byte that each byte piece's id stands for. */
  protected readonly byteOf: ReadonlyMap<number | undefined, number>;

  constructor(
    private readonly pieces: readonly string[],
    reserved: readonly string[],
  ) {
    const idOf = new Map<string, number>();
    pieces.forEach((piece, id) => idOf.set(piece, id));
    this.idOf = idOf;
    this.size = pieces.length;
    this.padId = idOf.get('<pad>')!;
    this.eosId = idOf.get('</s>')!;
    this.reserved = new Map(reserved.map((token) => [token, idOf.get(token)!]));
    this.byteOf = new Map(BYTE_PIECES.map((piece, byte) => [idOf.get(piece), byte]));
  }

  piece(id: number): string {
    const piece = this.pieces[id];
    if (piece !== undefined) return piece;
    throw new HonyakuError(
      'input',
      `No piece has the id ${id} in a vocabulary of ${this.size}; use the tokenizer that made the ids.`,
    );
  }

  /** The pieces end to end, without the reserved ones. */
  protected join(ids: ArrayLike<number>): string {
    let text = '';
    const bytes: number[] = [];
    const takeBytes = () => (bytes.length > 0 ? utf8.decode(Uint8Array.from(bytes.splice(0))) : '');
    for (let i = 0; i < ids.length; i++) {
      const piece = this.piece(ids[i]);
      const byte = this.byteOf.get(ids[i]);
      if (byte !== undefined) bytes.push(byte);
      else if (!this.reserved.has(piece)) text += takeBytes() + piece;
    }
    return text + takeBytes();
  }

  /** The table's two lists with further reserved tokens, or nothing if it has them all. */
  protected extended(tokens: readonly string[]): { pieces: string[]; reserved: string[] } | undefined {
    const reserved = [...this.reserved.keys()];
    const added = newReserved(tokens, reserved);
    const taken = added.find((token) => this.idOf.has(token));
    if (taken !== undefined) {
      throw new HonyakuError(
        'option',
        `Cannot reserve ${JSON.stringify(taken)}: it is already a piece of text; choose another name, such as <tag>.`,
      );
    }
    return added.length > 0 ? { pieces: [...this.pieces, ...added], reserved: [...reserved, ...added] } : undefined;
  }
}
