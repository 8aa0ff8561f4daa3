import { HonyakuError, isHonyakuError } from '@honyaku/common';
import type { Conditions, Scorer, ScoringRequest } from '@honyaku/corpus';
import { z } from 'zod';
import { checkReply, languagesSchema } from './check.js';
import type { CandidateList } from './types.js';

export const WAYS = ['forward', 'backward'] as const;
export type Way = (typeof WAYS)[number];

/** One model that scores both ways, or one for each: `backward` translates from the target language. */
export type Scorers = Scorer | Partial<Record<Way, Scorer>>;

export interface ForcedDecoding {
  scorer?: Scorers;
  /** Such as `ja-en`. A model that scores both ways needs it. */
  languages?: string;
  /** The power of the length that divides a log-probability. The default, 1, gives the mean for a token. */
  lengthPenalty?: number;
}

export const scoringFields = {
  languages: languagesSchema.optional(),
  lengthPenalty: z.number().min(0).max(5).optional(),
};

/** A token is at least a byte, so no shorter text can pass a model's limit of 512. */
const SAFE_BYTES = 480;
/** Some models have no limit, and their attention needs memory by the square of the length. */
const MAX_BYTES = 4096;

export const reversed = (direction?: string) => direction?.split('-').reverse().join('-');

export const scorerFor = (scorers: Scorers = {}, way: Way) => ('score' in scorers ? scorers : scorers[way]);

export function directionOf({ direction }: Conditions, { scorer = {}, languages }: ForcedDecoding): string | undefined {
  if ((direction ?? languages) !== undefined || !('score' in scorer)) return direction ?? languages;
  throw new HonyakuError('option', 'One scorer for both ways must be told them; give "languages", such as ja-en.');
}

function requestsOf(list: CandidateList, way: Way, options: ForcedDecoding): ScoringRequest[] {
  const { source, candidates, tags, context } = list;
  const direction = directionOf(list, options);
  if (way === 'forward') return candidates.map(({ text }) => ({ source, target: text, tags, context, direction }));
  return candidates.map(({ text }) => ({ source: text, target: source, direction: reversed(direction) }));
}

async function score(lists: CandidateList[], way: Way, options: ForcedDecoding): Promise<void> {
  const requests = lists.flatMap((list) => requestsOf(list, way, options));
  if (requests.length === 0) return;
  const scores = checkReply(await scorerFor(options.scorer, way)!.score(requests), requests.length, 'The scorer');
  lists
    .flatMap(({ candidates }) => candidates)
    .forEach((candidate, i) => {
      const value = scores[i].logProbability / scores[i].tokens ** (options.lengthPenalty ?? 1);
      if (!Number.isFinite(value)) throw new HonyakuError('model', `The ${way} scorer gave ${value}; check its model.`);
      candidate.features![way] = value;
    });
}

const longestIn = ({ source, candidates }: CandidateList) =>
  candidates.reduce((most, { text }) => Math.max(most, Buffer.byteLength(text)), Buffer.byteLength(source));

function giveUp(list: CandidateList, cause: string): void {
  const warning = `it keeps its plain translation, as it could not be scored (${cause})`;
  Object.assign(list, { unscored: true, warnings: [...(list.warnings ?? []), warning] });
}

/** Sets the feature `way` on every candidate. Each is scored against the source, never against its paraphrase. */
export async function forceDecode(lists: CandidateList[], way: Way, options: ForcedDecoding): Promise<void> {
  const { short = [], long = [] } = Object.groupBy(lists, (list) => (longestIn(list) > SAFE_BYTES ? 'long' : 'short'));
  await score(short, way, options);
  // These go one at a time, so that one which is too long for the model spoils no other.
  for (const list of long.filter(({ unscored }) => !unscored)) {
    try {
      if (longestIn(list) <= MAX_BYTES) await score([list], way, options);
      else giveUp(list, `it or a translation has over ${MAX_BYTES} bytes; give one sentence a line`);
    } catch (error) {
      if (!isHonyakuError(error) || error.code !== 'input') throw error;
      giveUp(list, error.message);
    }
  }
}
