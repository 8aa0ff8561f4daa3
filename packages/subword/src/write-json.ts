import type { BpeModel } from './model.js';
import type { PreparationStep } from './preparation.js';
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

/** Hugging Face knows the first two. It refuses a file with the third, which is better than giving other ids. */
export const STEP_TYPES = { nfkc: 'NFKC', lowercase: 'Lowercase', mecab: 'MeCab' };

/** The steps around the model that make Hugging Face do exactly as we do. */
export function pipeline(reserved: readonly string[], preparation: readonly PreparationStep[]) {
  const after = (steps: PreparationStep[], list: string, last: object) => {
    const first = steps.filter((step) => preparation.includes(step)).map((step) => ({ type: STEP_TYPES[step] }));
    return first.length > 0 ? { type: 'Sequence', [list]: [...first, last] } : last;
  };
  const names = reserved.map((token) => token.replace(/[\\^$.*+?()[\]{}|]/g, '\\$&')).join('|');
  return {
    version: '1.0',
    truncation: null,
    padding: null,
    // Hugging Face looks for added tokens in the text. Reserved ones are plain entries that no merge leads to.
    added_tokens: [],
    // Pieces hold real spaces, so that a ▁ in the text is not mistaken for one.
    normalizer: after(['nfkc', 'lowercase'], 'normalizers', { type: 'Prepend', prepend: ' ' }),
    pre_tokenizer: after(['mecab'], 'pretokenizers', {
      type: 'Split',
      pattern: { Regex: wordPattern() },
      behavior: 'Isolated',
      invert: false,
    }),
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
export function writeModel({ pieces, merges, reserved }: BpeModel, preparation: readonly PreparationStep[]): string {
  const vocab = pieces.map((piece, id) => member([piece, id]));
  const model = [
    ...Object.entries(MODEL_SETTINGS).map(member),
    `"vocab": {\n${vocab.join(',\n')}\n}`,
    `"merges": [\n${merges.map((merge) => JSON.stringify(merge)).join(',\n')}\n]`,
  ];
  const file = [...Object.entries(pipeline(reserved, preparation)).map(member), `"model": {\n${model.join(',\n')}\n}`];
  return `{\n${file.join(',\n')}\n}\n`;
}
