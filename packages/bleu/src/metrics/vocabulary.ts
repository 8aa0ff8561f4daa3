/** The number of every word that the references lack. It matches nothing. */
export const UNKNOWN = -1;

/** Numbers the words of one sentence's references, so that everything after compares integers. */
export class Vocabulary {
  private readonly ids = new Map<string, number>();

  add(words: readonly string[]): number[] {
    const ids: number[] = [];
    for (let i = 0; i < words.length; i++) {
      let id = this.ids.get(words[i]);
      if (id === undefined) this.ids.set(words[i], (id = this.ids.size));
      ids.push(id);
    }
    return ids;
  }

  find(words: readonly string[]): number[] {
    const ids: number[] = [];
    for (let i = 0; i < words.length; i++) ids.push(this.ids.get(words[i]) ?? UNKNOWN);
    return ids;
  }
}
