import { HonyakuError, isHonyakuError } from '@honyaku/common';
import { isLanguageToken, parseTokenizer, SentencePieceTokenizer, type SentencePieceModel } from '@honyaku/subword';
import { z } from 'zod';
import { languagesSchema } from '../../model/config.js';
import { SIZE_LIMITS } from '../../storage/read-inside.js';
import type { Repository } from '../repository.js';
import type { MarianConfig } from './config.js';
import { parseJson, readFirst } from './files.js';
import { readSegmentation } from './sentencepiece-file.js';

const SPECIAL = ['</s>', '<unk>', '<pad>'];

const settingsSchema = z.looseObject({
  separate_vocabs: z.boolean().default(false),
  source_lang: z.string().nullish(),
  target_lang: z.string().nullish(),
});

async function readSettings(repository: Repository) {
  const name = 'tokenizer_config.json';
  const bytes = (await repository.read(name, SIZE_LIMITS.text)) ?? Buffer.from('{}');
  return parseJson(settingsSchema, { path: `${repository.name}/${name}`, bytes });
}

/** A name for each of a table's rows. Those that the vocabulary skips are reserved, so that search never gives them. */
async function readVocabulary(repository: Repository, name: string, rows: number) {
  const file = await readFirst(repository, [name]);
  const id = z.int().min(0).lt(rows, `its id is past the ${rows} embeddings that config.json gives`);
  const pieceOf = new Map(Object.entries(parseJson(z.record(z.string(), id), file)).map(([piece, id]) => [id, piece]));
  const pieces = Array.from({ length: rows }, (_, id) => pieceOf.get(id) ?? `<unused ${id}>`);
  const missing = SPECIAL.find((token) => !pieces.includes(token));
  if (missing)
    throw new HonyakuError('model', `${file.path} lacks ${missing}, so it is not Marian's; download it again.`);
  return { pieces, reserved: pieces.filter((piece, id) => SPECIAL.includes(piece) || !pieceOf.has(id)) };
}

function chosenToken(language: string | undefined, tokens: string[], name: string): string | undefined {
  const token = language && `>>${language.replace(/^>>|<<$/g, '')}<<`;
  if (!token || tokens.includes(token)) return token;
  const cure = tokens.length > 0 ? `use one of ${tokens.map((each) => each.slice(2, -2)).join(', ')}` : 'leave it out';
  throw new HonyakuError('option', `${name} has no language token ${token}; ${cure}.`);
}

async function readTokenizer(
  repository: Repository,
  name: string,
  vocabulary: Pick<SentencePieceModel, 'pieces' | 'reserved' | 'start' | 'prefix'>,
) {
  const { path, bytes } = await readFirst(repository, [name]);
  const segmentation = await readSegmentation(bytes, path);
  try {
    // Going through its file makes sure now that the saved model will load.
    return parseTokenizer(new SentencePieceTokenizer({ ...segmentation, ...vocabulary }).serialize());
  } catch (cause) {
    if (!isHonyakuError(cause)) throw cause;
    throw new HonyakuError('model', `${path} is damaged or does not fit the files beside it; download them again.`, {
      cause,
    });
  }
}

export async function readMarianTokenizers(repository: Repository, config: MarianConfig, languageToken?: string) {
  const settings = await readSettings(repository);
  const targetRows = (!config.share_encoder_decoder_embeddings && config.decoder_vocab_size) || config.vocab_size;
  const from = await readVocabulary(repository, 'vocab.json', config.vocab_size);
  const isSame = !settings.separate_vocabs && targetRows === config.vocab_size;
  const to = isSame
    ? from
    : await readVocabulary(repository, settings.separate_vocabs ? 'target_vocab.json' : 'vocab.json', targetRows);
  const languageTokens = from.pieces.filter(isLanguageToken);
  const prefix = chosenToken(languageToken, languageTokens, repository.name);
  const source = await readTokenizer(repository, 'source.spm', { ...from, start: '<pad>', prefix });
  const target = await readTokenizer(repository, 'target.spm', {
    pieces: to.pieces,
    reserved: [...to.reserved, ...to.pieces.filter(isLanguageToken)],
    start: to.pieces[config.decoder_start_token_id] ?? '',
  });
  return {
    tokenizers: { source, target },
    // Groups of languages, such as ROMANCE, have no code.
    languages: languagesSchema.safeParse(
      `${settings.source_lang ?? ''}-${prefix?.slice(2, -2) ?? settings.target_lang ?? ''}`,
    ).data,
    languageTokens: prefix ? [] : languageTokens,
  };
}
