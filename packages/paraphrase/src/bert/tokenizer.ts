import { HonyakuError } from '@honyaku/common';
import { readLines } from '@honyaku/common/lines';
import type { PreTrainedTokenizer } from '@huggingface/transformers';
import { z } from 'zod';
import type { ModelFiles } from '../model-files.js';
import { findWords, isWord, JAPANESE, type Span } from '../words.js';
import { damaged, readJson, requireFile } from './files.js';

const settingsSchema = z.object({
  do_lower_case: z.boolean().optional(),
  model_max_length: z.number().default(Infinity),
  word_tokenizer_type: z.string().optional(),
  subword_tokenizer_type: z.string().optional(),
  tokenizer_class: z.string().nullish(),
});
type Settings = z.output<typeof settingsSchema>;

const definitionSchema = z.looseObject({ model: z.looseObject({ continuing_subword_prefix: z.string().nullish() }) });
type Definition = z.output<typeof definitionSchema>;

const readsMecabWords = ({ word_tokenizer_type: words, tokenizer_class: name }: Settings) =>
  words === 'mecab' || (words === undefined && name === 'BertJapaneseTokenizer');

/** What tokenizer.json would say, for a model that has only a list of pieces, as the Japanese BERTs do. */
function wordPieces(pieces: string[], settings: Settings): Definition {
  const isJapanese = readsMecabWords(settings);
  const lowercase = settings.do_lower_case ?? !isJapanese;
  const special = (content: string) => ({ content, id: pieces.indexOf(content), special: true, normalized: false });
  const characters = { type: 'Split', pattern: { Regex: '\\S' }, behavior: 'Removed', invert: true };
  const japanese = {
    normalizer: { type: 'Sequence', normalizers: [{ type: 'NFKC' }, ...(lowercase ? [{ type: 'Lowercase' }] : [])] },
    pre_tokenizer: settings.subword_tokenizer_type === 'character' ? characters : { type: 'WhitespaceSplit' },
  };
  return {
    added_tokens: ['[PAD]', '[UNK]', '[CLS]', '[SEP]', '[MASK]'].map(special).filter(({ id }) => id >= 0),
    normalizer: { type: 'BertNormalizer', clean_text: true, handle_chinese_chars: true, lowercase },
    pre_tokenizer: { type: 'BertPreTokenizer' },
    ...(isJapanese && japanese),
    post_processor: { type: 'BertProcessing', cls: ['[CLS]'], sep: ['[SEP]'] },
    decoder: null,
    model: {
      type: 'WordPiece',
      unk_token: '[UNK]',
      continuing_subword_prefix: '##',
      vocab: Object.fromEntries(pieces.map((piece, id) => [piece, id])),
    },
  };
}

/** A masked language model's view of text: copies of a sentence with one gap each, and which tokens are whole words. */
export class MaskingTokenizer {
  readonly maskId: number;
  readonly limit: number;
  readonly ignoresCase: boolean;
  /** By token id, with nothing for special tokens, fragments, digits and punctuation. */
  readonly words: (string | undefined)[] = [];
  private readonly mask: string;
  private readonly mecab: boolean;

  private constructor(
    private readonly tokenizer: PreTrainedTokenizer,
    { model }: Definition,
    settings: Settings,
    name: string,
  ) {
    const mask = tokenizer.all_special_tokens.find((token) => /^[[<]mask[\]>]$/i.test(token));
    if (!mask)
      throw new HonyakuError('model', `${name} has no mask token; name a masked language model, such as BERT.`);
    this.mask = mask;
    this.maskId = tokenizer.convert_tokens_to_ids(mask);
    this.limit = settings.model_max_length;
    this.mecab = readsMecabWords(settings);
    this.ignoresCase = tokenizer.encode('The').join() === tokenizer.encode('the').join();
    // WordPiece marks the fragments, and the other schemes mark the starts of words.
    const marksFragments = model.continuing_subword_prefix === '##';
    for (const [token, id] of tokenizer.get_vocab()) {
      const word = marksFragments ? token : tokenizer.decode([id]).trim();
      if (isWord(word) && (marksFragments || /^[Ġ▁]/.test(token) || JAPANESE.test(word))) this.words[id] = word;
    }
  }

  static async load(files: ModelFiles, Tokenizer: typeof PreTrainedTokenizer): Promise<MaskingTokenizer> {
    const path = await requireFile(files, 'tokenizer.json', 'vocab.txt');
    const settingsPath = await files.findOptional('tokenizer_config.json');
    const settings = settingsPath ? await readJson(settingsPath, settingsSchema) : settingsSchema.parse({});
    const definition = path.endsWith('.json')
      ? await readJson(path, definitionSchema)
      : wordPieces(await readLines(path), settings);
    let tokenizer: PreTrainedTokenizer;
    try {
      tokenizer = new Tokenizer(definition, {});
    } catch (cause) {
      throw damaged(path, cause);
    }
    return new MaskingTokenizer(tokenizer, definition, settings, files.name);
  }

  encode(text: string): number[] {
    return this.tokenizer.encode(this.excerpts(text)(0, text.length));
  }

  /** For each gap, the ids of the text with one mask in its place. */
  maskedCopies(text: string, gaps: readonly Span[]): number[][] {
    const excerpt = this.excerpts(text);
    return gaps.map(({ start, end }) =>
      this.tokenizer.encode(excerpt(0, start) + this.mask + excerpt(end, text.length)),
    );
  }

  /** Gives parts of a text in the form that the tokenizer should see. */
  private excerpts(text: string): (from: number, to: number) => string {
    const words = this.mecab ? findWords(text) : [{ start: 0, end: text.length }];
    return (from, to) => {
      const parts = words.map(({ start, end }) => text.slice(Math.max(start, from), Math.min(end, to)));
      // A space breaks up any "[MASK]" or "[SEP]" of the user's, which is only text.
      return this.tokenizer.all_special_tokens.reduce(
        (excerpt, token) => excerpt.replaceAll(token, () => `${token[0]} ${token.slice(1)}`),
        parts.filter(Boolean).join(' '),
      );
    };
  }
}
