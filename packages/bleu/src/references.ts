import { HonyakuError } from '@honyaku/common';
import type { ReferenceStream } from './metrics/metric.js';

const isList = (value: unknown): boolean => Array.isArray(value);
const refuse = (message: string) => new HonyakuError('input', message);

export function checkHypotheses(hypotheses: readonly string[]): void {
  if (!isList(hypotheses)) throw refuse('The hypotheses must be an array of strings, one for each sentence.');
  if (hypotheses.length === 0) throw refuse('There are no hypotheses to score; pass at least one.');
  const wrong = hypotheses.findIndex((line) => typeof line !== 'string');
  if (wrong >= 0) throw refuse(`Hypothesis ${wrong + 1} is not a string; pass untokenised text, or "" for none.`);
}

/** sacreBLEU scores as many sentences as the shortest list has, so transposed references can give 100. */
export function checkStreams(references: readonly ReferenceStream[], sentences: number): void {
  if (!isList(references) || references.length === 0 || !references.every(isList)) {
    throw refuse('The references must be an array of streams, each an array with a line per hypothesis: [references].');
  }
  const wrong = references.findIndex((stream) => stream.length !== sentences);
  if (wrong < 0) return;
  const counts = `stream ${wrong + 1} has length ${references[wrong].length} and the hypotheses ${sentences}`;
  throw refuse(
    references.length === sentences
      ? `The references look transposed (${counts}); pass one array per reference translation, or convert one array per sentence with toStreams().`
      : `The references and hypotheses differ in length (${counts}); give every stream one line per hypothesis.`,
  );
}

/** One sentence's references, without the missing ones. */
export function presentReferences(references: ReferenceStream): string[] {
  if (!isList(references)) throw refuse("A sentence's references must be an array of strings: [reference].");
  const present = references.filter((line) => line !== null && line !== undefined);
  if (present.length === 0) throw refuse('There is no reference; every sentence needs at least one.');
  if (present.some((line) => typeof line !== 'string'))
    throw refuse('A reference is not a string; pass untokenised text.');
  return present;
}

/** How many references each sentence has, or `var` if that varies. */
export function referenceCount(references: readonly ReferenceStream[]): number | 'var' {
  const countAt = (i: number) => references.reduce((sum, stream) => sum + Number(typeof stream[i] === 'string'), 0);
  const first = countAt(0);
  return references[0].every((_, i) => countAt(i) === first) ? first : 'var';
}

/** Turns each sentence's references, however many it has, into the streams that the corpus functions take. */
export function toStreams(bySentence: readonly (readonly string[])[]): ReferenceStream[] {
  const lists = bySentence.map(presentReferences);
  const length = lists.reduce((most, list) => Math.max(most, list.length), 0);
  return Array.from({ length }, (_, stream) => lists.map((list) => list[stream] ?? null));
}
