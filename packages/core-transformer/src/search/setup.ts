import { keepsTensors, type Execution } from '@honyaku/engine';
import type { Tokenizer } from '@honyaku/subword';
import { findPass, otherSide, passesBefore, type Direction } from '../model/architecture.js';
import type { Model } from '../model/network.js';
import type { SearchSetup } from './batch-searcher.js';
import type { DecoderPlan } from './decoder-plan.js';
import type { SearchSettings } from './options.js';
import { searchPadding } from './padding.js';
import type { SearchVocabulary } from './search.js';
import { readLexicon } from './shortlist-file.js';
import { prepareShortlist } from './shortlist.js';

export function searchVocabulary(
  tokenizer: Pick<Tokenizer, 'size' | 'bosId' | 'eosId' | 'reserved' | 'decode'>,
): SearchVocabulary {
  const { size, bosId, eosId } = tokenizer;
  const texts = Array.from({ length: size }, (_, id) => tokenizer.decode([id]));
  const matching = (pattern: RegExp) => [...texts.keys()].filter((id) => pattern.test(texts[id]) && id !== eosId);
  const reserved = [...tokenizer.reserved.values()].filter((id) => id !== eosId);
  // A line break in a translation would put every later line out of step with its source.
  const banned = new Set([...reserved, ...matching(/[\n\r]/)]);
  return { bosId, eosId, banned, blank: new Set(matching(/^\s*$/).filter((id) => !banned.has(id))) };
}

/** The few choices that a step need give, if the search can tell beforehand how many it will look at. */
function bestChoices({ sampling, rows }: SearchSettings, { eosId, blank, banned }: SearchVocabulary, size: number) {
  const count = sampling ? sampling.topK : rows;
  const always = Int32Array.of(eosId, ...blank);
  if (count === undefined || count > size - always.length - banned.size) return undefined;
  return { count, always, banned: Int32Array.from(banned) };
}

export async function setUpSearch(
  models: readonly Model[],
  direction: Direction,
  settings: SearchSettings,
  execution: Execution,
): Promise<SearchSetup> {
  const { tokenizers } = models[0].network;
  const tokenizer = tokenizers[otherSide(direction.input)];
  const vocabulary = searchVocabulary(tokenizer);
  const lexicon = settings.shortlist && (await readLexicon(settings.shortlist, models[0].network, direction.input));
  const shortlist = lexicon ? prepareShortlist(lexicon, vocabulary, tokenizer.size) : undefined;
  const ends = ({ bosId, eosId }: Tokenizer) => ({ bosId, eosId });

  const plans = models.map(({ network: { features, passes, shape, stacks } }): DecoderPlan => {
    const pass = findPass(passes, direction.pass);
    return {
      network: {
        features,
        passes,
        shape,
        tokenizers: { source: ends(tokenizers.source), target: ends(tokenizers.target) },
      },
      pass,
      encoders: passesBefore(passes, pass),
      padding: searchPadding(models.map(({ network }) => network)),
      layers: stacks[pass.stack].layers,
      vocabularySize: tokenizer.size,
      single: settings.rows === 1,
      onDevice: keepsTensors(execution),
      // An ensemble's best tokens may be no one member's, and a shortlist's are few already.
      best: models.length > 1 || shortlist ? undefined : bestChoices(settings, vocabulary, tokenizer.size),
      common: shortlist?.common,
    };
  });
  return { plans, vocabulary, settings, shortlist };
}
