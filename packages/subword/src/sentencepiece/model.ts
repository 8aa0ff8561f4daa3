import { type JsonObject } from '@honyaku/common';
import { damaged } from '../damaged.js';

/** The `model.type` of its `tokenizer.json`. */
export const SENTENCE_PIECE = 'SentencePiece';
export const UNKNOWN = '<unk>';
/** What SentencePiece writes for a space. */
export const SPACE_MARK = '▁';
// These bound the work on each character. The first is SentencePiece's own limit.
const MAX_PIECE = 512;
const MAX_SYMBOLS = 1000;

/** What a SentencePiece unigram model says about cutting text. */
export interface Segmentation {
  /** The pieces that text may be cut into, with their log-probabilities. */
  scores: readonly (readonly [piece: string, score: number])[];
  /** Those of the pieces that the model's maker defined. Normalisation leaves them as they are. */
  symbols: readonly string[];
  /** The compiled rules of normalisation, in base 64. It is empty if there are none. */
  rules: string;
  addsSpace: boolean;
  /** Whether spaces at the ends are dropped, and each run of them inside becomes one. */
  squeezesSpaces: boolean;
  /** Whether a character with no piece is spelt in bytes, and not left unknown. */
  byteFallback: boolean;
}

/** Marian numbers the pieces in a vocabulary of its own, which two segmentations may share. */
export interface SentencePieceModel extends Segmentation {
  /** By id. */
  pieces: readonly string[];
  /** It holds `<unk>`, `<pad>` and `</s>`. */
  reserved: readonly string[];
  /** The token that a decoder starts from. */
  start: string;
  /** A token to put before every text, such as the language to translate into. */
  prefix?: string;
}

export const isLanguageToken = (piece: string) => /^>>[^\s<>]+<<$/.test(piece);

const isString = (value: unknown) => typeof value === 'string';
const isBoolean = (value: unknown) => typeof value === 'boolean';
const isListOf = (isItem: (item: unknown) => boolean) => (value: unknown) =>
  Array.isArray(value) && value.every(isItem);
const isSymbol = (value: unknown) => isString(value) && value !== '' && value.length <= MAX_PIECE;
const isScore = (entry: unknown) => Array.isArray(entry) && isSymbol(entry[0]) && Number.isFinite(entry[1]);

const fields: Record<keyof SentencePieceModel | 'type', (value: unknown) => boolean> = {
  type: isString,
  scores: isListOf(isScore),
  symbols: (value) => isListOf(isSymbol)(value) && (value as unknown[]).length <= MAX_SYMBOLS,
  rules: isString,
  addsSpace: isBoolean,
  squeezesSpaces: isBoolean,
  byteFallback: isBoolean,
  pieces: isListOf(isString),
  reserved: isListOf(isString),
  start: isString,
  prefix: (value) => value === undefined || isString(value),
};

export function checkedModel(found: JsonObject): SentencePieceModel {
  const fits = (key: string) => Object.hasOwn(fields, key) && fields[key as keyof typeof fields](found[key]);
  const wrong = Object.keys({ ...fields, ...found }).find((key) => !fits(key));
  if (wrong === undefined) return found as unknown as SentencePieceModel;
  throw damaged(`${JSON.stringify(wrong)} is missing or wrong`);
}
