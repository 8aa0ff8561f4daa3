/** What keeps a page small, however large the experiment. The page says where one of them leaves something out. */
export const MOST = {
  /** Shown in detail. The tables of scores hold them all. */
  tests: 6,
  rows: 12,
  /** Of each row, in the curves. */
  seeds: 3,
  charts: 36,
  /** In one curve. */
  points: 300,
  /** In each list of gains or losses. */
  sentences: 10,
  /** Of any one text. */
  characters: 400,
  /** Sentences with attention maps and arcs, and the tokens on a side of their maps. */
  samples: 4,
  tokens: 64,
  /** The last layers of a decoder. */
  layers: 6,
  /** Of one reranked sentence. */
  candidates: 16,
  /** For all the reranking choices in a page. */
  choiceBytes: 8_000_000,
};
