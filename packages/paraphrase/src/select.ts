import { HonyakuError } from '@honyaku/common';
import type { Hypothesis } from '@honyaku/corpus';
import { wordingOf } from './words.js';

export const MAX_PARAPHRASES = 200;

export function checkCount(count: number, name = 'The number of paraphrases'): void {
  if (Number.isInteger(count) && count >= 1 && count <= MAX_PARAPHRASES) return;
  throw new HonyakuError('option', `${name} is ${count}; give a whole number from 1 to ${MAX_PARAPHRASES}.`);
}

/** The first `count` candidates that are allowed, and differ from the sentence and from each other. */
export function firstDistinct<Candidate extends Hypothesis>(
  sentence: string,
  candidates: readonly Candidate[],
  count: number,
  allows: (text: string) => boolean = () => true,
): Candidate[] {
  const seen = new Set(['', wordingOf(sentence)]);
  const chosen: Candidate[] = [];
  for (const candidate of candidates) {
    if (chosen.length === count) break;
    const wording = wordingOf(candidate.text);
    if (seen.has(wording) || !allows(candidate.text)) continue;
    seen.add(wording);
    chosen.push(candidate);
  }
  return chosen;
}
