import { HonyakuError } from '@honyaku/common';
import { damaged } from '../damaged.js';
import { BYTE_PIECES } from '../model.js';
import { PieceTable } from '../piece-table.js';
import type { Encoding, Tokenizer } from '../types.js';
import { isLanguageToken, SENTENCE_PIECE, SPACE_MARK, UNKNOWN, type SentencePieceModel } from './model.js';
import { Normaliser } from './normaliser.js';
import { Unigram } from './unigram.js';

/** The tokenizer of an imported Marian model. Unlike a learned one it is lossy: it normalises, and may give `<unk>`. */
export class SentencePieceTokenizer extends PieceTable implements Tokenizer {
  readonly bosId: number;
  private readonly normaliser: Normaliser;
  /** Made at first use, since translating encodes nothing of the target. */
  private unigram?: Unigram;
  /** Those that a text may start with. */
  private readonly languageTokens: string[];

  constructor(private readonly model: SentencePieceModel) {
    super(model.pieces, model.reserved);
    const { pieces, reserved, start, prefix = start } = model;
    const missing =
      [...reserved, start, prefix].find((token) => !this.idOf.has(token)) ??
      [UNKNOWN, '<pad>', '</s>'].find((token) => !this.reserved.has(token));
    if (missing !== undefined) throw damaged(`the piece ${JSON.stringify(missing)} is missing`);
    if (this.idOf.size < this.size) throw damaged('a piece has two ids');
    this.bosId = this.idOf.get(start)!;
    this.normaliser = new Normaliser(model);
    this.languageTokens = model.prefix
      ? []
      : pieces.filter((piece) => isLanguageToken(piece) && !this.reserved.has(piece));
  }

  /** Its normalisation is no choice of the user's, so references are left as they are. */
  prepare(text: string): string {
    return text;
  }

  encode(text: string, boundaries?: readonly number[]): number[] {
    return this.encodeWithOffsets(text, boundaries).ids;
  }

  encodeWithOffsets(text: string, boundaries?: readonly number[]): Encoding {
    const language = this.languageOf(text);
    const normal = this.normaliser.normalise(text, language.length);
    const { pieces, spans } = this.cut(normal.text, normal.boundaries(boundaries));
    const ids = pieces.map((piece) => this.textId(piece));
    const offsets = normal.originalSpans(spans);
    const first = this.model.prefix ?? language;
    if (first === '' || text === '') return { ids, offsets };
    return { ids: [this.idOf.get(first)!, ...ids], offsets: [[0, language.length], ...offsets] };
  }

  /** The token, such as `>>fra<<`, with which a text asks a multilingual model for a language; or else nothing. */
  private languageOf(text: string): string {
    if (this.languageTokens.length === 0) return '';
    const token = text.slice(0, text.indexOf('<<') + 2);
    if (!isLanguageToken(token)) return '';
    if (this.languageTokens.includes(token)) return token;
    throw new HonyakuError(
      'input',
      `This model has no language ${token}; use one of ${this.languageTokens.join(' ')}.`,
    );
  }

  private cut(normal: string, boundaries: number[]) {
    const pieces: string[] = [];
    const spans: Encoding['offsets'] = [];
    const cuts = new Set(boundaries);
    let afterUnknown = false;
    this.unigram ??= new Unigram(this.model.scores);
    for (const { start, end, known } of this.unigram.cut(normal, boundaries)) {
      const text = normal.slice(start, end);
      if (!known && this.model.byteFallback) {
        for (const byte of Buffer.from(text)) {
          pieces.push(BYTE_PIECES[byte]);
          spans.push([start, end]);
        }
      } else if (!known && afterUnknown && !cuts.has(start)) {
        // A run of unknown characters is one piece.
        pieces[pieces.length - 1] += text;
        spans[spans.length - 1][1] = end;
      } else {
        pieces.push(text);
        spans.push([start, end]);
      }
      afterUnknown = !known;
    }
    return { pieces, spans };
  }

  /** The vocabulary decides what is unknown: a shared one may have a piece that this side's segmentation lacks. */
  private textId(piece: string): number {
    return (this.reserved.has(piece) ? undefined : this.idOf.get(piece)) ?? this.idOf.get(UNKNOWN)!;
  }

  decode(ids: ArrayLike<number>): string {
    const text = this.join(ids).replaceAll(SPACE_MARK, ' ');
    return this.model.addsSpace && text.startsWith(' ') ? text.slice(1) : text;
  }

  withReserved(tokens: readonly string[]): Tokenizer {
    const table = this.extended(tokens);
    return table ? new SentencePieceTokenizer({ ...this.model, ...table }) : this;
  }

  serialize(): string {
    const { start, prefix, reserved, addsSpace, squeezesSpaces, byteFallback, pieces, symbols, scores, rules } =
      this.model;
    const settings = { type: SENTENCE_PIECE, start, prefix, reserved, addsSpace, squeezesSpaces, byteFallback };
    return `${JSON.stringify({ model: { ...settings, pieces, symbols, scores, rules } })}\n`;
  }
}
