/** What search needs of a model. It serves one batch of sentences, each with the same number of rows. */
export interface Decoder {
  /** The log-probabilities of every next token, `[sentence, row, vocabulary]`. Search may overwrite them. */
  step(step: DecoderStep): Promise<Float32Array>;
}

export interface DecoderStep {
  /** The sentences that go on, as rising indices into those of the step before. */
  kept: number[];
  /** Each row's last token, `[sentence, row]`. */
  tokens: Int32Array;
  /** The row of the same sentence that each row continues, `[sentence, row]`. */
  parents: Int32Array;
}

/** What search needs to know of the vocabulary. */
export interface SearchVocabulary {
  size: number;
  bosId: number;
  eosId: number;
  /** Never produced. */
  banned: number[];
  /** Tokens of white space alone. A translation must have one that is not. */
  blank: Set<number>;
}

/** A translation in the making. */
export interface Path {
  ids: number[];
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

/** How one sentence's paths grow: by beam search, or by sampling. */
export interface Strategy {
  /** The paths to extend, at most one for each row. The sentence is done when there are none. */
  readonly live: Path[];
  /** In the order in which they should be returned. */
  readonly finished: FinishedPath[];
  /** Takes each live path's log-probabilities. */
  advance(rows: Float32Array[]): void;
}

export const emptyPath = (): Path => ({ ids: [], logProbability: 0, parent: 0 });

export function extend({ ids, logProbability }: Path, parent: number, token: number, gain: number): Path {
  return { ids: [...ids, token], logProbability: logProbability + gain, parent };
}

/** `lengthPenalty` is the power of the length that divides a log-probability: 0 leaves it, 1 gives the mean. */
export function normalisedScore({ ids, logProbability }: Path, lengthPenalty: number): number {
  return logProbability / ids.length ** lengthPenalty;
}

export function finish(path: Path, lengthPenalty: number): FinishedPath {
  const { ids, logProbability } = path;
  return { ids: ids.slice(0, -1), logProbability, score: normalisedScore(path, lengthPenalty) };
}

/** Rules out the tokens that may not follow `ids`. */
function constrain(row: Float32Array, ids: number[], maxLength: number, { eosId, banned, blank }: SearchVocabulary) {
  if (ids.length >= maxLength) {
    row.fill(-Infinity, 0, eosId).fill(-Infinity, eosId + 1);
    return;
  }
  for (const id of banned) row[id] = -Infinity;
  if (ids.every((id) => blank.has(id))) {
    row[eosId] = -Infinity;
    if (ids.length === maxLength - 1) for (const id of blank) row[id] = -Infinity;
  }
}

/** Runs every sentence's strategy to its end. Each has its own length limit, and leaves the batch when it is done. */
export async function search(
  decoder: Decoder,
  vocabulary: SearchVocabulary,
  rowsPerSentence: number,
  sentences: { strategy: Strategy; maxLength: number }[],
): Promise<void> {
  let active = sentences;
  for (;;) {
    const kept = active.flatMap(({ strategy }, index) => (strategy.live.length > 0 ? [index] : []));
    if (kept.length === 0) return;
    active = kept.map((index) => active[index]);

    const tokens = new Int32Array(active.length * rowsPerSentence).fill(vocabulary.bosId);
    const parents = new Int32Array(tokens.length);
    active.forEach(({ strategy }, sentence) =>
      strategy.live.forEach(({ ids, parent }, row) => {
        tokens[sentence * rowsPerSentence + row] = ids.at(-1) ?? vocabulary.bosId;
        parents[sentence * rowsPerSentence + row] = parent;
      }),
    );
    const logProbabilities = await decoder.step({ kept, tokens, parents });

    active.forEach(({ strategy, maxLength }, sentence) => {
      const rows = strategy.live.map(({ ids }, index) => {
        const start = (sentence * rowsPerSentence + index) * vocabulary.size;
        const row = logProbabilities.subarray(start, start + vocabulary.size);
        constrain(row, ids, maxLength, vocabulary);
        return row;
      });
      strategy.advance(rows);
    });
  }
}
