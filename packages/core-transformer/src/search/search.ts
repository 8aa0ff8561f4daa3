import type { FinishedPath, Path } from './path.js';

/** What search needs of a model. It serves one batch of sentences. */
export interface Decoder {
  /** What may come next in each row, `[sentence, row]`. It need last only until the next step. */
  step(step: DecoderStep): Promise<Choices[]>;
  /** Called once, when the search has ended or failed. */
  close?(): void;
}

export interface DecoderStep {
  /** The sentences that go on, as indices into those of the step before. The last ones fill the places of any that left. */
  kept: number[];
  /** For each sentence. A beam's first step has one. */
  rows: number;
  /** Each row's last token, `[sentence, row]`. */
  tokens: Int32Array;
  /** The row of the same sentence that each row continues, `[sentence, row]`. */
  parents: Int32Array;
}

/**
 * Tokens and their log-probabilities, in any order. They may be the whole vocabulary. For a beam it is enough to give
 * the end token, the blank ones, and a beam's width of the likeliest others that are not banned.
 */
export interface Choices {
  tokens: Int32Array;
  gains: Float32Array;
}

/** What search needs to know of the vocabulary. */
export interface SearchVocabulary {
  bosId: number;
  eosId: number;
  /** Never produced. */
  banned: Set<number>;
  /** Tokens of white space alone. A translation must have one that is not. */
  blank: Set<number>;
}

/** Whether a token may follow a path. */
export type Allows = (path: Path, token: number) => boolean;

/** How one sentence's paths grow: by beam search, or by sampling. */
export interface Strategy {
  /** The paths to extend, at most one for each row. The sentence is done when there are none. */
  readonly live: Path[];
  /** In the order in which they should be returned. */
  readonly finished: FinishedPath[];
  /** Takes each live path's choices. */
  advance(rows: Choices[], allows: Allows): void;
}

export interface SentenceSearch {
  strategy: Strategy;
  minLength?: number;
  maxLength: number;
}

function rulesFor({ minLength = 0, maxLength }: SentenceSearch, { eosId, banned, blank }: SearchVocabulary): Allows {
  const hasText = ({ previous, token }: Path): boolean => !!previous && (!blank.has(token) || hasText(previous));
  return (path, token) => {
    if (token === eosId) return path.length >= minLength && hasText(path);
    if (path.length >= maxLength || banned.has(token)) return false;
    return path.length < maxLength - 1 || !blank.has(token) || hasText(path);
  };
}

/** Fills each gap with the last sentence, so that a decoder moves as few caches as it can. */
function goingOn(sentences: { strategy: Strategy }[]): number[] {
  const kept = sentences.map((_, index) => index);
  for (let index = kept.length - 1; index >= 0; index--) {
    if (sentences[index].strategy.live.length > 0) continue;
    kept[index] = kept[kept.length - 1];
    kept.pop();
  }
  return kept;
}

function stepFor(sentences: { strategy: Strategy }[], kept: number[], rows: number, bosId: number): DecoderStep {
  const tokens = new Int32Array(sentences.length * rows).fill(bosId);
  const parents = new Int32Array(tokens.length);
  sentences.forEach(({ strategy }, sentence) =>
    strategy.live.forEach(({ previous, token, parent }, row) => {
      if (previous) tokens[sentence * rows + row] = token;
      parents[sentence * rows + row] = parent;
    }),
  );
  return { kept, rows, tokens, parents };
}

/** Runs every sentence's strategy to its end. Each has its own length limits, and leaves the batch when it is done. */
export async function search(
  decoder: Decoder,
  vocabulary: SearchVocabulary,
  rowsPerSentence: number,
  sentences: SentenceSearch[],
): Promise<void> {
  let active = sentences.map((sentence) => ({ strategy: sentence.strategy, allows: rulesFor(sentence, vocabulary) }));
  try {
    for (let rows = Math.max(...active.map(({ strategy }) => strategy.live.length)); ; rows = rowsPerSentence) {
      const kept = goingOn(active);
      if (kept.length === 0) return;
      active = kept.map((index) => active[index]);
      const choices = await decoder.step(stepFor(active, kept, rows, vocabulary.bosId));
      active.forEach(({ strategy, allows }, sentence) => {
        strategy.advance(choices.slice(sentence * rows, sentence * rows + strategy.live.length), allows);
      });
    }
  } finally {
    decoder.close?.();
  }
}
