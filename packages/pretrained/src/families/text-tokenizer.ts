import type { Encodes } from '@honyaku/core-transformer';
import type { PreTrainedTokenizer } from '@huggingface/transformers';
import { z } from 'zod';
import type { Transformers } from '../transformers.js';

export const tokenizerFileSchema = z.looseObject({
  added_tokens: z.array(z.looseObject({ id: z.int().min(0), content: z.string(), special: z.boolean() })),
  model: z.looseObject({
    // Unigram lists its pieces, and BPE numbers them.
    vocab: z.union([z.array(z.tuple([z.string(), z.number()])), z.record(z.string(), z.int().min(0))]),
  }),
});

/** How far past the last piece the next is looked for, since normalising may have changed the text between. */
const LOOK_AHEAD = 16;

/** A `tokenizer.json` under which no text gives a reserved token, so that a `</s>` or `__en__` in a sentence is text. */
export class TextTokenizer implements Encodes {
  /** By id, with gaps where an id has no token. */
  readonly pieces: string[] = [];
  readonly reserved = new Map<string, number>();
  private readonly tokenizer: PreTrainedTokenizer;

  constructor(
    library: Transformers,
    file: z.output<typeof tokenizerFileSchema>,
    isReserved: (piece: string) => boolean,
  ) {
    const { added_tokens: added, model } = file;
    const { vocab } = model;
    if (Array.isArray(vocab)) this.pieces = vocab.map(([piece]) => piece);
    else for (const [piece, id] of Object.entries(vocab)) this.pieces[id] = piece;
    for (const { id, content } of added) this.pieces[id] = content;
    const special = new Set(added.filter((token) => token.special).map(({ id }) => id));
    this.pieces.forEach((piece, id) => (special.has(id) || isReserved(piece)) && this.reserved.set(piece, id));

    // Unigram would find such a token as an ordinary piece, but never sees a space. No merge of BPE leads to one.
    const hidden = Array.isArray(vocab)
      ? vocab.map(([piece, score]) => [this.reserved.has(piece) ? ` ${piece}` : piece, score])
      : vocab;
    const added_tokens = added.filter(({ content }) => !this.reserved.has(content));
    const textOnly = { ...file, added_tokens, post_processor: null, model: { ...model, vocab: hidden } };
    this.tokenizer = new library.PreTrainedTokenizer(textOnly, { clean_up_tokenization_spaces: false });
  }

  encode(text: string): number[] {
    return this.tokenizer.encode(text, { add_special_tokens: false });
  }

  /** The library gives no offsets. These are found by searching the text, which is enough to choose where to cut it. */
  encodeWithOffsets(text: string) {
    const ids = this.encode(text);
    let end = 0;
    const offsets = ids.map((id): [number, number] => {
      const piece = this.piece(id).replaceAll('▁', '');
      const start = end;
      const gap = text.slice(start, start + LOOK_AHEAD + piece.length).indexOf(piece);
      const [character = ''] = text.slice(start, start + 2);
      end += gap < 0 ? character.length : gap + piece.length;
      return [start, end];
    });
    return { ids, offsets };
  }

  piece(id: number): string {
    return this.pieces[id];
  }

  decode(ids: number[]): string {
    return ids.length > 0 ? this.tokenizer.decode(ids) : '';
  }
}
