import { HonyakuError, isHonyakuError } from '@honyaku/common';
import type { Conditions, Scorer, ScoringRequest } from '@honyaku/corpus';
import { checkReply } from './check.js';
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

/** A token is at least a byte, so no shorter text can pass a model's limit of 512. */
const SAFE_BYTES = 480;

export const scorerFor = (scorers: Scorers = {}, way: Way) => ('score' in scorers ? scorers : scorers[way]);

export function directionOf({ direction }: Conditions, { scorer = {}, languages }: ForcedDecoding): string | undefined {
  if ((direction ?? languages) !== undefined || !('score' in scorer)) return direction ?? languages;
  throw new HonyakuError('option', 'One scorer for both ways must be told them; give "languages", such as ja-en.');
}

function requestsOf(list: CandidateList, way: Way, options: ForcedDecoding): ScoringRequest[] {
  const { source, candidates, tags, context } = list;
  const direction = directionOf(list, options);
  if (way === 'forward') return candidates.map(({ text }) => ({ source, target: text, tags, context, direction }));
  const reversed = direction?.split('-').reverse().join('-');
  return candidates.map(({ text }) => ({ source: text, target: source, direction: reversed }));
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

const isLong = ({ source, candidates }: CandidateList) =>
  [source, ...candidates.map(({ text }) => text)].some((text) => Buffer.byteLength(text) > SAFE_BYTES);

/** Sets the feature `way` on every candidate. Each is scored against the source, never against its paraphrase. */
export async function forceDecode(lists: CandidateList[], way: Way, options: ForcedDecoding): Promise<void> {
  await score(
    lists.filter((list) => !isLong(list)),
    way,
    options,
  );
  // These go one at a time, so that one which is too long for the model spoils no other.
  for (const list of lists.filter((list) => isLong(list) && !list.unscored)) {
    await score([list], way, options).catch((error) => {
      if (!isHonyakuError(error) || error.code !== 'input') throw error;
      const warning = `it keeps its plain translation, as it could not be scored (${error.message})`;
      Object.assign(list, { unscored: true, warnings: [...(list.warnings ?? []), warning] });
    });
  }
}
