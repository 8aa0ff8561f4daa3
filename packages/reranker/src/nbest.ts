import { HonyakuError } from '@honyaku/common';
import { streamLines, type TextInput } from '@honyaku/common/lines';
import type { Candidate, CandidateList, Features } from './types.js';

const NUMBER = /^[-+]?(\d+\.?\d*|\.\d+)(e[-+]?\d+)?$/i;

/** `LM0= -9 TM0= -1 -2`, or `lm: -9`, or `F0=-9`. A name with several values gets `TM0.1` and `TM0.2`. */
function parseFeatures(text: string): Features | undefined {
  const groups = new Map<string, number[]>();
  let name = 'feature';
  for (const word of text
    .replace(/=(?=[-+.\d]\S*(\s|$))/g, '= ')
    .split(/\s+/)
    .filter(Boolean)) {
    if (NUMBER.test(word)) groups.getOrInsert(name, []).push(Number(word));
    else if (/.[=:]$/.test(word)) name = word.slice(0, -1);
    else return undefined;
  }
  return Object.fromEntries(
    [...groups].flatMap(([name, values]) =>
      values.map((value, i) => [values.length > 1 ? `${name}.${i + 1}` : name, value]),
    ),
  );
}

/** `fields` follow the index. Word alignments may come before the features, as in Marian, or after the score, as in Moses. */
function parseCandidate(fields: string[]): Candidate | undefined {
  const [text, ...rest] = fields.map((field) => field.trim());
  const scores = rest.filter((field) => field !== '' && !/^\d+(-\d+)?[-=]\d+(-\d+)?(\s|$)/.test(field));
  if (text === undefined || scores.length > 2) return undefined;
  const score: Features = NUMBER.test(scores.at(-1) ?? '') ? { score: Number(scores.pop()) } : {};
  const features = scores.length <= 1 ? parseFeatures(scores[0] ?? '') : undefined;
  return features && { text, features: { ...features, ...score } };
}

/**
 * Reads lines of `INDEX ||| TEXT ||| FEATURES ||| SCORE`, with sentences counted from 0, as Moses and Marian write them.
 * The features and the score may be left out.
 */
export async function readNbest(input: TextInput, sources: readonly string[]): Promise<CandidateList[]> {
  const name = typeof input === 'string' ? input : input.name;
  const lists = sources.map((source): CandidateList => ({ source, candidates: [] }));
  let count = 0;
  const fault = (problem: string) => new HonyakuError('input', `${name}, line ${count}: ${problem}.`);
  for await (const lines of streamLines(input)) {
    for (const line of lines) {
      count++;
      if (!line.trim()) continue;
      const [index, ...fields] = line.split('|||');
      // `honyaku translate` gives a blank line no score.
      const candidate = fields[0]?.trim() === '' ? { text: '' } : parseCandidate(fields);
      if (!/^\s*\d+\s*$/.test(index) || !candidate) throw fault('write INDEX ||| TEXT ||| FEATURES ||| SCORE');
      const candidates = lists[Number(index)]?.candidates;
      if (!candidates) throw fault(`the source has no sentence ${Number(index)}; count its ${lists.length} from 0`);
      candidates.push({ ...candidate, origin: candidates.length === 0 ? 'plain' : 'alternative' });
    }
  }
  const missing = lists.findIndex(({ source, candidates }) => candidates.length === 0 && source.trim());
  if (missing < 0) return lists;
  throw new HonyakuError('input', `${name} has no line for sentence ${missing}; give each one, counting from 0.`);
}
