import type { BigramModel } from './bigrams.js';
import { bestEdits, type Edit } from './lattice.js';
import type { RewritingSettings } from './options.js';
import type { Table } from './table.js';

/** A word of the sentence as it now stands, and the span of the first sentence's words that it comes from. */
interface Slot {
  word: number;
  start: number;
  end: number;
  isNew?: boolean;
}

/** What a span of the first sentence's words became in the end. */
export type Change = Pick<Edit, 'start' | 'end' | 'words'>;

export interface Tools {
  table: Table;
  bigrams: BigramModel;
  isRare: (word: number) => boolean;
  settings: RewritingSettings;
}

function applied(slots: Slot[], edits: Edit[]): Slot[] {
  const parts = edits.flatMap(({ start, end, words }, i) => [
    slots.slice(edits[i - 1]?.end ?? 0, start),
    words.map((word) => ({ word, start: slots[start].start, end: slots[end - 1].end, isNew: true })),
  ]);
  return [...parts.flat(), ...slots.slice(edits.at(-1)!.end)];
}

/** New words whose spans overlap are one change. */
function changesOf(slots: Slot[]): Change[] {
  const changes: Change[] = [];
  for (const { word, start, end } of slots.filter(({ isNew }) => isNew)) {
    const last = changes.at(-1);
    if (!last || last.end <= start) changes.push({ start, end, words: [word] });
    else Object.assign(last, { end: Math.max(last.end, end), words: [...last.words, word] });
  }
  return changes;
}

/** Rewrites a sentence pass after pass, leaving the words at the places that `isLocked` names. */
export function rewriteByPasses(sentence: number[], isLocked: (place: number) => boolean, tools: Tools): Change[] {
  const { table, bigrams, isRare, settings } = tools;
  let slots = sentence.map((word, start): Slot => ({ word, start, end: start + 1 }));
  // No rare word may come back once it is replaced, so unlimited passes end.
  const spent = new Set<number>();

  for (let pass = 0; settings.passes === 'unlimited' || pass < settings.passes; pass++) {
    const [current, words] = [slots, slots.map(({ word }) => word)];
    function editsAt(start: number): Edit[] {
      const edits: Edit[] = [];
      for (let end = start + 1; end <= Math.min(words.length, start + table.longest); end++) {
        if (!current[end - 1].isNew && isLocked(current[end - 1].start)) break;
        const phrase = words.slice(start, end);
        if (!phrase.some(isRare)) continue;
        for (const replacement of table.replacementsFor(phrase))
          if (!replacement.words.some((word) => spent.has(word))) edits.push({ ...replacement, start, end });
      }
      return edits;
    }
    const offered = words.map((_, start) => editsAt(start));
    if (offered.every(({ length }) => length === 0)) break;
    const edits = bestEdits(words, (start) => offered[start] ?? [], isRare, bigrams, settings);
    for (const { start, end } of edits) for (const word of words.slice(start, end).filter(isRare)) spent.add(word);
    slots = applied(slots, edits);
  }

  // A chain that ends in words no less rare has only drifted from the meaning.
  const rareIn = (words: number[]) => words.filter(isRare).length;
  return changesOf(slots).filter(({ start, end, words }) => rareIn(words) < rareIn(sentence.slice(start, end)));
}
