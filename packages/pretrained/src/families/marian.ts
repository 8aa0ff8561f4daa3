import { HonyakuError } from '@honyaku/common';
import { readMarianConfig, readMarianTokenizers, searchVocabulary, type Repository } from '@honyaku/core-transformer';
import { languageOf, requireCode, sidesOf } from '../languages.js';
import type { Family } from './family.js';

const ADDRESSED = /^\s*>>[^\s<>]+<</;

/** Only a two-letter language can be told from a group of them, such as `mul` or `roa`. */
const excludes = (own: string | undefined, wanted: string) =>
  own !== undefined && languageOf(own)?.length === 2 && languageOf(own) !== languageOf(wanted);

/** A Marian model's `tokenizer.json` would cut targets by the source's pieces, so this reads its SentencePiece files. */
export async function marianFamily(repository: Repository): Promise<Family> {
  const { name } = repository;
  const { config } = await readMarianConfig(repository);
  const { tokenizers, languages, languageTokens } = await readMarianTokenizers(repository, config);
  const { source, target } = tokenizers;
  const codes = languageTokens.map((token) => token.slice(2, -2));

  function tokenFor(direction: string): string | undefined {
    const [from, to] = sidesOf(direction);
    const [ownFrom, ownTo] = languages?.split('-') ?? [];
    if (excludes(ownFrom, from) || (codes.length === 0 && excludes(ownTo, to))) {
      const cure = `name a model for ${direction}, or a multilingual one such as M2M-100`;
      throw new HonyakuError('option', `${name} translates only ${languages}; ${cure}.`);
    }
    return codes.length > 0 ? `>>${requireCode(to, codes, name)}<<` : undefined;
  }

  function framing(direction?: string) {
    const token = direction && tokenFor(direction);
    function address(line: string): string {
      if (token) return `${token} ${line}`;
      if (codes.length === 0 || ADDRESSED.test(line)) return line;
      const cure = `give "languages", or start each line with a token such as ${languageTokens[0]}`;
      throw new HonyakuError('option', `${name} has several target languages; ${cure}.`);
    }
    return { address, wrap: (ids: number[]) => [...ids, source.eosId], prompt: [target.bosId] };
  }

  return { source, target, vocabulary: searchVocabulary(target), framing };
}
