import { bleu, chrf, suitableTokenizer, type Metric } from '@honyaku/bleu';
import { HonyakuError } from '@honyaku/common';
import { distinct } from './candidates.js';
import { expectedUtilities } from './consensus.js';
import { forceDecode, scorerFor, WAYS, type ForcedDecoding, type Way } from './forced-decoding.js';
import type { Candidate, CandidateList } from './types.js';

type Measure = (candidates: Candidate[]) => number[];

function sentenceBleuFor(candidates: Candidate[], languages?: string): Metric {
  const tokenize = suitableTokenizer(
    candidates.map(({ text }) => text),
    languages?.split('-')[1],
  );
  return bleu({ tokenize, effectiveOrder: true });
}

/** The features that need nothing but the candidates. */
const measuresFor = (languages?: string): Record<string, Measure> => ({
  chrf: (candidates) => expectedUtilities(chrf(), candidates),
  bleu: (candidates) => expectedUtilities(sentenceBleuFor(candidates, languages), candidates),
  length: (candidates) => candidates.map(({ text }) => Math.log(text.length / candidates[0].text.length)),
});

/** The names of all that can be had for these lists: what they carry, and what can be measured. */
export function featureNames(lists: readonly CandidateList[], { scorer }: ForcedDecoding = {}): string[] {
  const names = new Set([...WAYS.filter((way) => scorerFor(scorer, way)), ...Object.keys(measuresFor())]);
  for (const { candidates } of lists) {
    for (const { features } of candidates) for (const name in features) names.add(name);
  }
  return [...names];
}

export const hasText = ({ candidates }: CandidateList) => candidates[0].text !== '';

/** A missing log-probability would count as 0, the best that there is. */
function checkCarried(way: Way, lists: readonly CandidateList[]): void {
  const lacks = ({ text, features }: Candidate) => text !== '' && features?.[way] === undefined;
  const place = lists.findIndex((list) => !list.unscored && distinct(list).some(lacks));
  if (place < 0) return;
  const cause = `A candidate of sentence ${place + 1} has no "${way}" score`;
  throw new HonyakuError('input', `${cause}; give a ${way} scorer, or a score for every candidate.`);
}

export function checkFeatures(wanted: string[], lists: readonly CandidateList[], options: ForcedDecoding): void {
  const known = featureNames(lists, options);
  const missing = wanted.find((name) => !known.includes(name));
  if (missing !== undefined && lists.some(({ source }) => source.trim())) {
    const cure = WAYS.some((way) => way === missing) ? `give a ${missing} scorer` : `they have: ${known.join(', ')}`;
    throw new HonyakuError('option', `The weights need "${missing}", which the candidates lack; ${cure}.`);
  }
  for (const way of WAYS) if (wanted.includes(way) && !scorerFor(options.scorer, way)) checkCarried(way, lists);
}

/**
 * Copies of the lists, with each text once and the named features measured, or else all that can be. Without a scorer,
 * the scores that a list carries stand.
 */
export async function measure(
  lists: readonly CandidateList[],
  options: ForcedDecoding = {},
  names = featureNames([], options),
): Promise<CandidateList[]> {
  const copies = lists.map((list) => ({ ...list, candidates: distinct(list) }));
  const filled = copies.filter(hasText);
  for (const way of WAYS)
    if (names.includes(way) && scorerFor(options.scorer, way)) await forceDecode(filled, way, options);
  for (const { candidates, direction = options.languages } of filled) {
    for (const [name, values] of Object.entries(measuresFor(direction))) {
      if (names.includes(name)) values(candidates).forEach((value, i) => (candidates[i].features![name] = value));
    }
  }
  return copies;
}
