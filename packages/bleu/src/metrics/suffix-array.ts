/** The suffixes of a text in sorted order, by prefix doubling. Every symbol must be below `text.length`. */
function sortSuffixes(text: readonly number[]): { order: number[]; rank: number[] } {
  const { length } = text;
  const order = text.map((_, i) => i);
  const rank = text.slice();
  for (let span = 1, distinct = 0; distinct < length; span *= 2) {
    const keys = rank.map((own, i) => own * (length + 1) + (i + span < length ? rank[i + span] + 1 : 0));
    order.sort((a, b) => keys[a] - keys[b]);
    distinct = 0;
    for (let i = 0; i < length; i++) {
      if (i === 0 || keys[order[i]] !== keys[order[i - 1]]) distinct++;
      rank[order[i]] = distinct - 1;
    }
  }
  return { order, rank };
}

/** `order` lists the suffixes, sorted; `shared[i]` is how many symbols suffix i has in common with the one before. */
export function suffixArray(text: readonly number[]): { order: number[]; shared: number[] } {
  const { order, rank } = sortSuffixes(text);
  const shared = text.map(() => 0);
  // Kasai's method: the next suffix of the text shares at most one symbol fewer with its neighbour.
  for (let start = 0, common = 0; start < text.length; start++, common = Math.max(0, common - 1)) {
    if (rank[start] === 0) continue;
    const neighbour = order[rank[start] - 1];
    const most = text.length - Math.max(start, neighbour);
    while (common < most && text[start + common] === text[neighbour + common]) common++;
    shared[rank[start]] = common;
  }
  return { order, shared };
}
