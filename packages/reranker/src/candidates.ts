import { HonyakuError } from '@honyaku/common';
import type { Hypothesis, Translation } from '@honyaku/corpus';
import type { Candidate, CandidateList } from './types.js';

/** Comparing every pair of this many takes seconds for one sentence. */
const MAX_CANDIDATES = 4096;

/** Each text once, with its count. A blank is no translation of a sentence, and the only one of a blank line. */
export function distinct({ source, candidates }: CandidateList): Candidate[] {
  if (!source.trim()) return [{ text: '' }];
  const byText = new Map<string, Candidate>();
  for (const candidate of candidates) {
    const text = candidate.text.trim();
    const { count = 1, features } = candidate;
    const first = byText.get(text);
    if (first) Object.assign(first, { count: first.count! + count, features: { ...features, ...first.features } });
    else if (text) byText.set(text, { ...candidate, text, count, features: { ...features } });
  }
  if (byText.size <= MAX_CANDIDATES) return byText.size > 0 ? [...byText.values()] : [{ text: '' }];
  throw new HonyakuError(
    'input',
    `A sentence has ${byText.size} different candidates; give at most ${MAX_CANDIDATES}.`,
  );
}

const candidateOf = ({ text, score }: Hypothesis, origin: string): Candidate => ({
  text,
  origin,
  features: score === undefined ? {} : { score },
});

/** A translation and its runners-up, from a beam or from sampling. */
export const fromTranslation = (translation: Translation): Candidate[] => [
  candidateOf(translation, 'plain'),
  ...(translation.alternatives ?? []).map((other) => candidateOf(other, 'alternative')),
];

export const fromParaphrase = (paraphrase: string, translation: Hypothesis): Candidate => ({
  ...candidateOf(translation, 'paraphrase'),
  paraphrase,
});

/** Several systems' lines. Each gives its candidates a feature, so that tuning can favour it. */
export function fromSystems(
  sources: readonly string[],
  systems: readonly { name: string; lines: readonly string[] }[],
): CandidateList[] {
  for (const {
    name,
    lines: { length },
  } of systems) {
    if (length === sources.length) continue;
    const cause = `${name} has ${length} lines, and the source has ${sources.length}`;
    throw new HonyakuError('input', `${cause}; give one line for each sentence, blank ones included.`);
  }
  return sources.map((source, i) => ({
    source,
    candidates: systems.map(({ name: origin, lines }) => ({
      text: lines[i],
      origin,
      features: { [`system:${origin}`]: 1 },
    })),
  }));
}
