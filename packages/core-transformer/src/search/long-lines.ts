import { splitSentences } from '@honyaku/segment';
import type { Tokenizer } from '@honyaku/subword';
import type { Lengths } from '../model/config.js';
import { MAX_POSITIONS } from '../model/shape.js';

const CLAUSE_END = /[、，,；;：:]\s*$/;
/** How a line tells a multilingual Marian model which language to write. */
export const LANGUAGE = /^\s*>>[^\s<>]+<</;
const UNSPACED = '[\\p{scx=Han}\\p{scx=Hiragana}\\p{scx=Katakana}\\uFF01-\\uFF60]';
const ENDS_UNSPACED = new RegExp(`${UNSPACED}$`, 'u');
const SPACED_OUT = new RegExp(`${UNSPACED} ${UNSPACED}`, 'u');

export type Encodes = Pick<Tokenizer, 'encode' | 'encodeWithOffsets' | 'piece'>;

/** Cuts one sentence into parts of at most `limit` tokens: after a comma if it can, else at a space, else anywhere. */
function cutSentence(text: string, tokenizer: Encodes, limit: number): string[] {
  const starts = tokenizer.encodeWithOffsets(text).offsets.map(([start]) => start);
  const afterClause = (token: number) => CLAUSE_END.test(text.slice(starts[token - 1], starts[token]));
  const atSpace = (token: number) => /\s/.test(text[starts[token]]);
  const parts: string[] = [];
  let first = 0;
  while (starts.length - first > limit) {
    const places = Array.from({ length: Math.ceil(limit / 2) }, (_, back) => first + limit - back);
    const cut = places.find(afterClause) ?? places.find(atSpace) ?? places[0];
    parts.push(text.slice(starts[first], starts[cut]));
    first = cut;
  }
  return [...parts, text.slice(starts[first])];
}

/**
 * The parts in which to translate a line, as token ids: none for a blank line. A model drops most of what goes past
 * the lines it was trained on, so one with unusually many tokens or sentences is split at sentence ends, and a sentence
 * far longer than any it saw is cut further, which `cutInside` reports.
 */
export function splitLine(line: string, tokenizer: Encodes, { usual, longest, sentences: usualSentences }: Lengths) {
  const limit = Math.min(Math.max(longest, 2 * usual, 32), MAX_POSITIONS / 2);
  const encodeAll = (texts: string[]) =>
    texts
      .map((text) => text.trim())
      .filter(Boolean)
      .map((text) => ({ text, ids: tokenizer.encode(text) }));
  const texts = splitSentences(line);
  // A line that might pass as it is has to be encoded to know. If it is one sentence, that work serves either way.
  const whole = texts.length <= usualSentences ? encodeAll([line]) : undefined;
  if (whole?.every(({ ids }) => ids.length <= Math.min(usual, limit))) return { parts: whole, cutInside: false };
  const sentences = whole && texts.length === 1 ? whole : encodeAll(texts);
  const partLength = Math.min(Math.max(usual, 8), limit);
  const parts = sentences.flatMap((sentence) =>
    sentence.ids.length > limit ? encodeAll(cutSentence(sentence.text, tokenizer, partLength)) : [sentence],
  );
  const language = LANGUAGE.exec(line)?.[0].trim();
  const isToken = language !== undefined && tokenizer.piece(parts[0].ids[0]) === language;
  const addressed = isToken ? [parts[0], ...encodeAll(parts.slice(1).map(({ text }) => `${language} ${text}`))] : parts;
  return { parts: addressed, cutInside: sentences.some(({ ids }) => ids.length > limit) };
}

/** Joins the parts' translations with spaces, except after Japanese or Chinese that is written without them. */
export function joinParts(texts: string[]): string {
  const gapAfter = (text: string) => (ENDS_UNSPACED.test(text) && !SPACED_OUT.test(text) ? '' : ' ');
  return texts.map((text, index) => (index === texts.length - 1 ? text : text + gapAfter(text))).join('');
}
