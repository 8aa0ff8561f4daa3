/** A translation in the making. Paths share their beginnings, so extending one copies nothing. */
export interface Path {
  previous?: Path;
  /** The last token. The empty path has none, and this is -1. */
  token: number;
  length: number;
  logProbability: number;
  /** The row that held the path before its last token. */
  parent: number;
}

export interface FinishedPath {
  /** Without the end token. */
  ids: number[];
  logProbability: number;
  score: number;
}

export const emptyPath = (): Path => ({ previous: undefined, token: -1, length: 0, logProbability: 0, parent: 0 });

export function extend(previous: Path, parent: number, token: number, gain: number): Path {
  return { previous, token, length: previous.length + 1, logProbability: previous.logProbability + gain, parent };
}

/** `lengthPenalty` is the power of the length that divides a log-probability: 0 leaves it, 1 gives the mean. */
export function normalisedScore(
  { length, logProbability }: Pick<Path, 'length' | 'logProbability'>,
  lengthPenalty: number,
): number {
  return logProbability / length ** lengthPenalty;
}

export function finish(path: Path, lengthPenalty: number): FinishedPath {
  const ids: number[] = [];
  for (let at = path.previous!; at.previous; at = at.previous) ids.push(at.token);
  return { ids: ids.reverse(), logProbability: path.logProbability, score: normalisedScore(path, lengthPenalty) };
}
