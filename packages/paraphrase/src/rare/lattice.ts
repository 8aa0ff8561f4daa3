import { EDGE, type BigramModel } from './bigrams.js';
import type { RewritingSettings } from './options.js';
import type { Replacement } from './table.js';

/** Replaces the words from `start` up to `end`. */
export interface Edit extends Replacement {
  start: number;
  end: number;
}

interface Path {
  /** How many rare words it has left as they were. */
  untouched: number;
  score: number;
  previous?: Path;
  edit?: Edit;
}

/** The bigram model always has this much say, so that it settles ties between equally likely paraphrases. */
const LEAST_WEIGHT = 1e-9;

/** Otherwise keeping a word, which has probability 1, would beat every paraphrase. */
const isBetter = (a: Path, b?: Path) =>
  !b || a.untouched < b.untouched || (a.untouched === b.untouched && a.score > b.score);

/** Viterbi search for the edits that replace the most rare words, and score best among those. A state is its last word. */
export function bestEdits(
  sentence: readonly number[],
  editsAt: (start: number) => Edit[],
  isRare: (word: number) => boolean,
  bigrams: BigramModel,
  { paraphraseWeight, innerBigrams }: RewritingSettings,
): Edit[] {
  const fluency = (before: number, word: number) =>
    Math.max(1 - paraphraseWeight, LEAST_WEIGHT) * bigrams.logProbability(before, word);
  const states = Array.from({ length: sentence.length + 2 }, () => new Map<number, Path>());
  states[0].set(EDGE, { untouched: 0, score: 0 });

  function extend(start: number, end: number, words: number[], edit?: Edit): void {
    let own = paraphraseWeight * (edit?.logProbability ?? 0);
    for (let i = 1; innerBigrams && i < words.length; i++) own += fluency(words[i - 1], words[i]);
    const last = words[words.length - 1];
    for (const [before, previous] of states[start]) {
      const untouched = previous.untouched + Number(!edit && isRare(last));
      const path = { untouched, score: previous.score + own + fluency(before, words[0]), previous, edit };
      if (isBetter(path, states[end].get(last))) states[end].set(last, path);
    }
  }

  [...sentence, EDGE].forEach((word, start) => {
    extend(start, start + 1, [word]);
    for (const edit of editsAt(start)) extend(start, edit.end, edit.words, edit);
  });

  const edits: Edit[] = [];
  for (let path = states.at(-1)!.get(EDGE); path; path = path.previous) if (path.edit) edits.push(path.edit);
  return edits.reverse();
}
