/** The model's constants, chosen on development data for Japanese and English. */
export const settings = {
  /** A word's first candidates are those whose association with it is at least this share of its best. */
  seedShare: 0.03,
  /** Each word's translations are mixed with this many links' worth of plain word frequencies. */
  smoothing: 5,
  /** The chance that a word translates nothing. */
  nullChance: 0.1,
  /** How much less likely a far jump gets with each further position. */
  jumpDecay: 0.8,
  /** How many times likelier the last words of a pair are to be linked. */
  lastWordsBonus: 5,
  /** A link less likely than this is not counted, which keeps the lexicon small. */
  leastCounted: 0.001,
  /** A link less likely than this is not reported. */
  leastLinked: 0.3,
} as const;
