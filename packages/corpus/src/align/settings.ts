/** The model's constants, chosen on development data for Japanese and English. */
export const settings = {
  /** A word starts with at most this many candidate translations, */
  seedCandidates: 30,
  /** of those whose association with it is at least this share of its best. */
  seedShare: 0.01,
  seedPower: 0.5,
  /** The weight, in links, of the words' plain frequencies in each word's translations. */
  smoothing: 0.1,
  /** The chance that a word translates nothing. */
  nullChance: 0.2,
  /** How much less likely a long jump gets with each further word. */
  jumpDecay: 0.8,
  /** A link less likely than this is not counted, which keeps the lexicon small. */
  leastCounted: 0.01,
  /** A link less likely than this is not reported. */
  leastLinked: 0.2,
  ownShare: 0.5,
  flat: 1,
  discount: 0,
  countPower: 1,
  nullMode: 0,
};
