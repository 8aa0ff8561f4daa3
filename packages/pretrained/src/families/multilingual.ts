import { HonyakuError } from '@honyaku/common';
import type { Repository } from '@honyaku/core-transformer';
import { z } from 'zod';
import { readJson, type ModelConfig } from '../files.js';
import { requireCode, sidesOf } from '../languages.js';
import type { Transformers } from '../transformers.js';
import type { Family, Framing } from './family.js';
import { TextTokenizer, tokenizerFileSchema } from './text-tokenizer.js';

/** M2M-100's `__ja__`, mBART's `ja_XX` and NLLB's `jpn_Jpan`. */
const LANGUAGE_TOKEN = /^(?:__[a-z]{2,3}__|[a-z]{2}_[A-Z]{2}|[a-z]{3}_[A-Z][a-z]{3})$/;

const settingsSchema = z.looseObject({ tokenizer_class: z.string().default('') });

/** M2M-100, NLLB and mBART, which put a language's token on each side. */
export async function multilingualFamily(
  library: Transformers,
  repository: Repository,
  { eos_token_id: eosId, vocab_size: size }: ModelConfig,
): Promise<Family> {
  const { name } = repository;
  const file = await readJson(repository, 'tokenizer.json', tokenizerFileSchema);
  const { tokenizer_class } = await readJson(repository, 'tokenizer_config.json', settingsSchema);
  const tokenizer = new TextTokenizer(library, file, (piece) => LANGUAGE_TOKEN.test(piece));
  const languageTokens = [...tokenizer.reserved].filter(([token]) => LANGUAGE_TOKEN.test(token));
  const idOfCode = new Map(languageTokens.map(([token, id]) => [token.replaceAll('__', ''), id]));
  if (idOfCode.size === 0)
    throw new HonyakuError('model', `${name} has no language tokens; name a model that was trained to translate.`);
  // The first mBART, of 25 languages, ends its input with the language, and starts its output from it.
  const languageLast = /^MBartTokenizer/.test(tokenizer_class);

  function framing(direction?: string): Framing {
    if (direction === undefined)
      throw new HonyakuError('option', `${name} has many languages; give "languages", such as ja-en.`);
    const [from, to] = sidesOf(direction).map((side) => idOfCode.get(requireCode(side, [...idOfCode.keys()], name))!);
    return {
      address: (line) => line,
      wrap: (ids) => (languageLast ? [...ids, eosId, from] : [from, ...ids, eosId]),
      prompt: languageLast ? [to] : [eosId, to],
    };
  }

  const ids = Array.from({ length: size }, (_, id) => id).filter((id) => id !== eosId);
  // A model may have more embeddings than tokens, and a line break would put later lines out of step.
  const isText = (piece?: string) => piece !== undefined && !tokenizer.reserved.has(piece) && !/[\n\r]/.test(piece);
  const banned = new Set(ids.filter((id) => !isText(tokenizer.pieces[id])));
  const blank = new Set(ids.filter((id) => !banned.has(id) && /^[▁\s]*$/.test(tokenizer.pieces[id])));
  return { source: tokenizer, target: tokenizer, vocabulary: { bosId: eosId, eosId, banned, blank }, framing };
}
