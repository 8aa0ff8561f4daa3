/** Stands before a sentence and after it. */
export const EDGE = 0;

const DISCOUNT = 0.75;

/** An interpolated Kneser-Ney bigram model over word numbers from 1 to `words`. Rare words keep their own counts. */
export class BigramModel {
  /** For each word, how often each other word followed it. */
  private readonly followers: (Map<number, number> | undefined)[];
  private readonly totals: Float64Array;
  /** How many different words each has followed. */
  private readonly contexts: Uint32Array;
  private bigrams = 0;

  constructor(words: number) {
    this.followers = new Array<undefined>(words + 1).fill(undefined);
    this.totals = new Float64Array(words + 1);
    this.contexts = new Uint32Array(words + 1);
  }

  add(sentence: readonly number[]): void {
    let before = EDGE;
    for (const word of [...sentence, EDGE]) {
      const followers = (this.followers[before] ??= new Map<number, number>());
      const count = followers.get(word) ?? 0;
      followers.set(word, count + 1);
      this.totals[before]++;
      if (count === 0) {
        this.contexts[word]++;
        this.bigrams++;
      }
      before = word;
    }
  }

  has(before: number, word: number): boolean {
    return this.followers[before]?.has(word) ?? false;
  }

  /** A word that the model never saw is as likely as one seen in a single context. */
  logProbability(before: number, word: number): number {
    const alone = (this.contexts[word] || 1) / (this.bigrams || 1);
    const followers = this.followers[before];
    if (!followers) return Math.log(alone);
    const seen = Math.max(0, (followers.get(word) ?? 0) - DISCOUNT);
    return Math.log((seen + DISCOUNT * followers.size * alone) / this.totals[before]);
  }
}
