import { type JsonObject } from '@honyaku/common';
import { damaged } from '../damaged.js';
import { SPECIAL_TOKENS } from '../model.js';
import { PieceTable } from '../piece-table.js';
import { Preparation, PREPARATION_STEPS, type PreparationStep, type WordEnds } from '../preparation.js';
import { UNKNOWN } from '../sentencepiece/model.js';
import type { Encoding, Tokenizer } from '../types.js';
import { joinWords, splitWords } from './split.js';

export const WHOLE_WORDS = 'WholeWords';

interface WordModel {
  pieces: readonly string[];
  reserved: readonly string[];
}

/** One id for each word, and `<unk>` for the rest. That is no reserved token: a model may write it, and it stays in the text. */
export class WordTokenizer extends PieceTable implements Tokenizer {
  readonly bosId: number;
  readonly unknownId: number;

  constructor(
    private readonly model: WordModel,
    private readonly preparation = new Preparation(),
  ) {
    super(model.pieces, model.reserved);
    this.bosId = this.idOf.get('<s>')!;
    this.unknownId = this.idOf.get(UNKNOWN)!;
  }

  /** The words take the ids from 4 up. */
  static of(words: readonly string[], preparation?: Preparation): WordTokenizer {
    return new WordTokenizer({ pieces: [...SPECIAL_TOKENS, UNKNOWN, ...words], reserved: SPECIAL_TOKENS }, preparation);
  }

  static read({ pieces, reserved, preparation }: JsonObject, mecab?: WordEnds): WordTokenizer {
    const isNames = (list: unknown): list is string[] =>
      Array.isArray(list) && list.every((name) => typeof name === 'string' && name !== '');
    const isSteps = (list: unknown): list is PreparationStep[] =>
      isNames(list) && list.every((name) => PREPARATION_STEPS.some((step) => step === name));
    if (!isNames(pieces) || !isNames(reserved) || !isSteps(preparation))
      throw damaged('it lacks its words, its reserved tokens or its preparation');
    const known = new Set(pieces);
    if (known.size < pieces.length) throw damaged('a word has two ids');
    const missing =
      [UNKNOWN, ...reserved].find((token) => !known.has(token)) ??
      SPECIAL_TOKENS.find((token) => !reserved.includes(token));
    if (missing !== undefined) throw damaged(`the piece ${JSON.stringify(missing)} is missing`);
    return new WordTokenizer({ pieces, reserved }, new Preparation(preparation, mecab));
  }

  prepare(text: string): string {
    return this.preparation.rewrite(text);
  }

  encode(text: string, boundaries?: readonly number[]): number[] {
    if (boundaries) return this.encodeWithOffsets(text, boundaries).ids;
    const prepared = this.prepare(text);
    return splitWords(prepared, this.preparation.boundaries(prepared)).map(({ piece }) => this.wordId(piece));
  }

  encodeWithOffsets(text: string, boundaries?: readonly number[]): Encoding {
    const prepared = this.preparation.trace(text);
    const cuts = [...prepared.boundaries(boundaries), ...this.preparation.boundaries(prepared.text)];
    const words = splitWords(prepared.text, cuts);
    const offsets = prepared.originalSpans(words.map(({ start, end }) => [start, end]));
    return { ids: words.map(({ piece }) => this.wordId(piece)), offsets };
  }

  decode(ids: ArrayLike<number>): string {
    const pieces = Array.from(ids, (id) => this.piece(id)).filter((piece) => !this.reserved.has(piece));
    return joinWords(pieces, this.preparation.steps.includes('mecab'));
  }

  withReserved(tokens: readonly string[]): WordTokenizer {
    const table = this.extended(tokens);
    return table ? new WordTokenizer(table, this.preparation) : this;
  }

  serialize(): string {
    const { pieces, reserved } = this.model;
    const model = { type: WHOLE_WORDS, preparation: this.preparation.steps, reserved, pieces };
    return `${JSON.stringify({ model }, null, 1)}\n`;
  }

  private wordId(piece: string): number {
    return this.reserved.has(piece) ? this.unknownId : (this.idOf.get(piece) ?? this.unknownId);
  }
}
