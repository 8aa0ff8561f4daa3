/** Only the glue rule, which adds a phrase to all that comes before it, builds a wider constituent. */
export const WIDEST = 40;

/** The worth of making words `start` to `end - 1` a constituent. */
export type SpanScore = (start: number, end: number) => number;

/**
 * Viterbi CKY: the distances of the binary tree over `length` words whose constituents score most in all. With phrases
 * of at most `widest` words and the glue rule, time and memory are linear in the length.
 */
export function bestTree(length: number, score: SpanScore, widest = WIDEST): number[] {
  const stride = Math.min(widest, length);
  // A cell for each start and width, and after those one for each wider span from the first word.
  const cell = (start: number, end: number) =>
    end - start > stride ? length * stride + end - 1 : start * stride + end - start - 1;
  const best = new Float64Array(length * (stride + 1));
  const splits = new Int32Array(best.length);

  function fill(start: number, end: number): void {
    let [most, chosen] = [-Infinity, end - 1];
    // Ties go to the left-branching tree, as in the decomposition.
    for (let split = end - 1; split > start && end - split <= stride; split--) {
      const total = best[cell(start, split)] + best[cell(split, end)];
      if (total <= most) continue;
      most = total;
      chosen = split;
    }
    best[cell(start, end)] = most + score(start, end);
    splits[cell(start, end)] = chosen;
  }
  for (let end = 2; end <= length; end++) {
    for (let start = end - 2; start > 0 && end - start <= stride; start--) fill(start, end);
    fill(0, end);
  }

  const heights = Array<number>(Math.max(length - 1, 0));
  function measure(start: number, end: number): number {
    // A loop goes down the left edge, which the glue rule can make as long as the sentence.
    const edge = [end];
    while (edge.at(-1)! - start > 1) edge.push(splits[cell(start, edge.at(-1)!)]);
    let height = 0;
    for (let i = edge.length - 1; i > 0; i--)
      heights[edge[i] - 1] = height = Math.max(height, measure(edge[i], edge[i - 1])) + 1;
    return height;
  }
  measure(0, length);
  return heights;
}
