/** One pair of sentences. */
export interface ParallelRecord {
  source: string;
  target: string;
  /** Neighbouring records with the same id are consecutive sentences of one document. */
  document?: string;
  /** Anything else that is known of the pair, for techniques to read. */
  fields?: Record<string, unknown>;
  /** Set on the further copies that a corpus's weight makes. */
  repeated?: boolean;
}

/** One word of a dependency parse. A record's are in `fields.sourceTree` and `fields.targetTree`. */
export interface ParsedWord {
  /** The word's span of the sentence, in UTF-16 units. */
  start: number;
  end: number;
  /** The index of the word that it depends on, -1 for a root, or null if that is not known. */
  head: number | null;
}

/** What a request may carry besides its text. A system refuses what it cannot use. */
export interface Conditions {
  /** A value for each facet, such as `{ style: 'news' }`. */
  tags?: Record<string, string>;
  /** Such as `en-ja`, for a model that has more than one. */
  direction?: string;
  /** Requests with the same id are consecutive sentences of one document. */
  document?: string;
  /** The sentences before this one, oldest first. */
  context?: { source: string; target: string }[];
}

export interface TranslationRequest extends Conditions {
  source: string;
}

export interface Hypothesis {
  text: string;
  /** Higher is better. Absent when the system gives none. */
  score?: number;
}

export interface Translation extends Hypothesis {
  /** The runners-up, best first, when more than one translation was asked for. */
  alternatives?: Hypothesis[];
  /** What the user should know of this translation, such as that it reached the length limit. */
  warnings?: string[];
}

export interface Translator {
  /** One translation for each request, in order. A string stands for `{ source }`. */
  translate(requests: readonly (string | TranslationRequest)[]): Promise<Translation[]>;
}

export interface ScoringRequest extends TranslationRequest {
  target: string;
}

export interface PairScore {
  /** The natural log of the probability of the target, given the source. */
  logProbability: number;
  /** How many tokens that covers, the end of the sentence included. */
  tokens: number;
}

export interface Scorer {
  /** One score for each request, in order. */
  score(requests: readonly ScoringRequest[]): Promise<PairScore[]>;
}

export interface Paraphraser {
  /**
   * For each sentence, in order, up to `count` different rewordings, best first and never the
   * sentence itself. A sentence that cannot be reworded gets none.
   */
  paraphrase(sentences: readonly string[], count: number): Promise<Hypothesis[][]>;
}
