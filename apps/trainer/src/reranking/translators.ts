import { HonyakuError } from '@honyaku/common';
import type { SearchOptions } from '@honyaku/core-transformer';
import { commandTranslator, httpTranslator, manage, type GatherOptions } from '@honyaku/reranker';
import { hashJson, hashShortlist, hashWhatever } from '../experiment/work/content.js';
import { version } from '../version.js';
import { checkTranslator, type TranslatorSettings } from './settings.js';
import type { Shelf } from './shelf.js';

interface Use {
  /** Further members of an ensemble. */
  others?: string[];
  search?: SearchOptions;
  languages?: string;
  /** Where a command runs. */
  cwd?: string;
}

export async function openTranslator(
  shelf: Shelf,
  settings: TranslatorSettings,
  { others = [], search = {}, languages, cwd }: Use,
): Promise<GatherOptions['translator']> {
  checkTranslator(settings);
  const { model, command, url, ...calls } = settings;
  if (command !== undefined) return commandTranslator(command, { ...calls, cwd });
  if (url !== undefined) {
    if (!languages) throw new HonyakuError('option', 'A service must be told the direction, such as ja-en.');
    return httpTranslator(url, { ...calls, languages, apiKey: process.env.HONYAKU_API_KEY });
  }
  const models = [model!, ...others];
  const translator = await shelf.translator(models, search, languages);
  if (Object.keys(calls).length === 0) return translator;
  const hashes = await Promise.all([...models.map(hashWhatever), hashShortlist(search.shortlist)]);
  return manage(translator, { ...calls, name: hashJson([version, hashes, search, languages]) });
}
