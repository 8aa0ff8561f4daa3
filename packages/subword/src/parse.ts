import { isObject } from '@honyaku/common';
import { BpeTokenizer } from './bpe-tokenizer.js';
import { damaged } from './damaged.js';
import { Preparation, type WordEnds } from './preparation.js';
import { readModel } from './read-json.js';
import { checkedModel, SENTENCE_PIECE } from './sentencepiece/model.js';
import { SentencePieceTokenizer } from './sentencepiece/tokenizer.js';
import type { Tokenizer } from './types.js';
import { WHOLE_WORDS, WordTokenizer } from './word-level/tokenizer.js';

function parseJson(json: string): unknown {
  try {
    return JSON.parse(json.replace(/^\uFEFF/, ''));
  } catch (error) {
    throw damaged('it is not complete JSON', error);
  }
}

/**
 * Loads the text of a `tokenizer.json`. One that is damaged, or that asks for steps that we lack, is refused.
 * `mecab` is called only by a tokenizer whose preparation has that step.
 */
export function parseTokenizer(json: string, { mecab }: { mecab?: WordEnds } = {}): Tokenizer {
  const file = parseJson(json);
  if (!isObject(file) || !isObject(file.model)) throw damaged('it holds no model');
  if (file.model.type === SENTENCE_PIECE) return new SentencePieceTokenizer(checkedModel(file.model));
  if (file.model.type === WHOLE_WORDS) return WordTokenizer.read(file.model, mecab);
  const { model, preparation } = readModel(file, file.model);
  return new BpeTokenizer(model, new Preparation(preparation, mecab));
}
