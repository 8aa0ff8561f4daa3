import type { Conditions } from '@honyaku/corpus';

/** Numbers by name. One that a candidate lacks counts as 0. */
export type Features = Record<string, number>;

export interface Candidate {
  text: string;
  /** Where it first came from, such as `plain`, `alternative`, `paraphrase` or a system's name. */
  origin?: string;
  /** The rewording of the source that it translates. */
  paraphrase?: string;
  /** How often it was proposed. The default is 1. */
  count?: number;
  features?: Features;
}

export interface CandidateList extends Omit<Conditions, 'document'> {
  source: string;
  /** The first is the plain translation, which wins ties and is protected by the margin. */
  candidates: Candidate[];
  warnings?: string[];
  /** Set if the scorers could not read the sentence, which keeps its plain translation if their scores count. */
  unscored?: boolean;
}

/** A candidate's total is the sum of its features times their weights. */
export interface Weighting {
  weights: Features;
  /** The plain translation is kept unless another's total is higher by more than this. The default is 0. */
  margin?: number;
}

/** A sentence's translation, with all that explains it. It is a list too, and can be reranked or tuned on again. */
export interface Choice extends CandidateList {
  text: string;
  /** Its place among the candidates. */
  chosen: number;
  reason: 'best' | 'margin' | 'unscored' | 'oracle';
  /** Each text once. */
  candidates: (Candidate & { total?: number })[];
}
