import type { Hypothesis, Translation } from '@honyaku/corpus';
import { joinParts } from './long-lines.js';
import type { SearchSettings } from './options.js';
import type { FinishedPath } from './path.js';

interface Decodes {
  decode(ids: number[]): string;
}

/** What search found for each part of a line. */
export interface SearchedLine {
  paths: FinishedPath[][];
  cutInside: boolean;
  reachedLimit: boolean;
}

/** The line's translation of a given rank joins its parts' of that rank, or their last if they have fewer. */
export function hypothesisOf(parts: FinishedPath[][], rank: number, tokenizer: Decodes): Hypothesis {
  const paths = parts.map((finished) => finished[Math.min(rank, finished.length - 1)]);
  return {
    text: joinParts(paths.map(({ ids }) => tokenizer.decode(ids).trim())),
    score: paths.reduce((total, { score }) => total + score / paths.length, 0),
  };
}

export function assembleLine(
  { paths, cutInside, reachedLimit }: SearchedLine,
  tokenizer: Decodes,
  { rows, nbest, sampling }: Pick<SearchSettings, 'rows' | 'nbest' | 'sampling'>,
): Translation {
  const all = Array.from({ length: nbest > 1 ? rows : 1 }, (_, rank) => hypothesisOf(paths, rank, tokenizer));
  // A beam may reach one text by two segmentations. Repeated samples are kept, as their number means something.
  const isNew = ({ text }: Hypothesis, index: number) => all.findIndex((other) => other.text === text) === index;
  const [best, ...alternatives] = (sampling ? all : all.filter(isNew)).slice(0, nbest);

  const warnings: string[] = [];
  if (cutInside) warnings.push('a sentence is far longer than those trained on, and was translated in parts');
  if (reachedLimit) warnings.push('the translation reached the length limit, and may be incomplete');
  return { ...best, ...(nbest > 1 && { alternatives }), ...(warnings.length > 0 && { warnings }) };
}
