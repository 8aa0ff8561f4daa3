import type { BpeModel } from './model.js';
import { wordPattern } from './words.js';

export const MODEL_SETTINGS = {
  type: 'BPE',
  dropout: null,
  unk_token: null,
  continuing_subword_prefix: null,
  end_of_word_suffix: null,
  fuse_unk: false,
  byte_fallback: true,
  ignore_merges: false,
};

/** The steps around the model that make Hugging Face do exactly as we do. */
export function pipeline(reserved: readonly string[]) {
  const names = reserved.map((token) => token.replace(/[\\^$.*+?()[\]{}|]/g, '\\$&')).join('|');
  return {
    version: '1.0',
    truncation: null,
    padding: null,
    // Hugging Face looks for added tokens in the text. Reserved ones are plain entries that no merge leads to.
    added_tokens: [],
    // Pieces hold real spaces, so that a ▁ in the text is not mistaken for one.
    normalizer: { type: 'Prepend', prepend: ' ' },
    pre_tokenizer: { type: 'Split', pattern: { Regex: wordPattern() }, behavior: 'Isolated', invert: false },
    post_processor: null,
    decoder: {
      type: 'Sequence',
      decoders: [
        { type: 'Replace', pattern: { Regex: `\\A(?:${names})\\z` }, content: '' },
        { type: 'ByteFallback' },
        { type: 'Fuse' },
        { type: 'Strip', content: ' ', start: 1, stop: 0 },
      ],
    },
  };
}

const member = ([key, value]: [string, unknown]) => `${JSON.stringify(key)}: ${JSON.stringify(value)}`;

/** One piece or merge a line, in order. `JSON.stringify` alone would move pieces such as "7" to the front. */
export function writeModel({ pieces, merges, reserved }: BpeModel): string {
  const vocab = pieces.map((piece, id) => member([piece, id]));
  const model = [
    ...Object.entries(MODEL_SETTINGS).map(member),
    `"vocab": {\n${vocab.join(',\n')}\n}`,
    `"merges": [\n${merges.map((merge) => JSON.stringify(merge)).join(',\n')}\n]`,
  ];
  const file = [...Object.entries(pipeline(reserved)).map(member), `"model": {\n${model.join(',\n')}\n}`];
  return `{\n${file.join(',\n')}\n}\n`;
}
