import { HonyakuError } from '@honyaku/common';

/** Everything that defines a BPE vocabulary. */
export interface BpeModel {
  /** By id: reserved tokens, byte pieces, characters and the results of merges. */
  pieces: readonly string[];
  /** In the order in which they apply. */
  merges: readonly (readonly [left: string, right: string])[];
  /** In the order of their ids. */
  reserved: readonly string[];
}

export const SPECIAL_TOKENS = ['<pad>', '<s>', '</s>'];

export const BYTE_PIECES = Array.from(
  { length: 256 },
  (_, byte) => `<0x${byte.toString(16).toUpperCase().padStart(2, '0')}>`,
);

export const isCharacter = (piece: string) => [...piece].length === 1;

/** Wider than `BYTE_PIECES`, because Hugging Face also decodes `<0xff>` and `<0x+F>` as bytes. */
export const looksLikeByte = (piece: string) => /^<0x[\da-fA-F+][\da-fA-F]>$/.test(piece);

/** The tokens that are not yet `known`, once each. */
export function newReserved(tokens: readonly string[], known: readonly string[]): string[] {
  for (const token of tokens) {
    // The file has one table of names, so such a token would be taken for the character or the byte.
    if (token === '' || isCharacter(token) || looksLikeByte(token) || /\p{Surrogate}/u.test(token)) {
      throw new HonyakuError(
        'option',
        `Cannot reserve ${JSON.stringify(token)}: use two or more whole characters that do not name a byte, such as <tag>.`,
      );
    }
  }
  return [...new Set([...known, ...tokens])].slice(known.length);
}
