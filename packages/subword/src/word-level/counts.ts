import { Preparation } from '../preparation.js';
import { splitWords } from './split.js';

/** How often each word occurs in the texts, once they are prepared. */
export async function countWords(
  texts: Iterable<string> | AsyncIterable<string>,
  preparation = new Preparation(),
): Promise<Map<string, number>> {
  const counts = new Map<string, number>();
  for await (const text of texts) {
    const prepared = preparation.rewrite(text);
    for (const { piece } of splitWords(prepared, preparation.boundaries(prepared))) {
      const count = counts.get(piece);
      // A slice would keep a whole block of its file in memory.
      counts.set(count ? piece : structuredClone(piece), (count ?? 0) + 1);
    }
  }
  return counts;
}
