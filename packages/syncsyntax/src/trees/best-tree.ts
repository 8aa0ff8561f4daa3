interface Arc {
  score: number;
  word: number;
  head: number;
}

const better = (a: Arc, b: Arc) => (b.score > a.score ? b : a);

/**
 * The heads of the highest-scoring tree with one root, which gets -1. `scores[word][head]` is an arc's score, and
 * `scores[word][word]` that of being the root. Arcs may cross.
 *
 * This is Chu, Liu and Edmonds's method, in quadratic time. No node may choose the root while another is left, so
 * their best arcs always hold a cycle, and cycles become single nodes until there is only one.
 */
export function bestTree(scores: readonly ArrayLike<number>[]): number[] {
  if (scores.length === 0) return [];
  // A node is named by one of its words. `arcs[node][other]` is its best arc to the other, or if that is itself, the root.
  const arcs = scores.map((row, word) =>
    Array.from(row, (score, head): Arc => ({ score, word, head: head === word ? -1 : head })),
  );
  const wordsOf = scores.map((_, word) => [word]);
  let nodes = [...scores.keys()];
  const favouriteOf = (node: number) =>
    nodes.filter((other) => other !== node).reduce((a, b) => (arcs[node][b].score > arcs[node][a].score ? b : a));

  const cycles: { words: number[]; arc: Arc }[][] = [];
  const path = [0];
  while (nodes.length > 1) {
    const next = favouriteOf(path.at(-1)!);
    if (!path.includes(next)) {
      path.push(next);
      continue;
    }
    const cycle = path.splice(path.indexOf(next));
    const chosen = cycle.map((node, i) => arcs[node][cycle[(i + 1) % cycle.length]]);
    cycles.push(cycle.map((node, i) => ({ words: wordsOf[node], arc: chosen[i] })));
    // To leave the cycle, a node gives up its arc inside it.
    const leaving = (arcOf: (node: number) => Arc) =>
      cycle.map((node, i) => ({ ...arcOf(node), score: arcOf(node).score - chosen[i].score })).reduce(better);
    const inCycle = new Set(cycle);
    const others = nodes.filter((node) => !inCycle.has(node));
    arcs[next][next] = leaving((node) => arcs[node][node]);
    for (const other of others) {
      arcs[next][other] = leaving((node) => arcs[node][other]);
      arcs[other][next] = cycle.map((node) => arcs[other][node]).reduce(better);
    }
    wordsOf[next] = cycle.flatMap((node) => wordsOf[node]);
    nodes = [...others, next];
    path.push(next);
  }

  const heads = new Array<number>(scores.length);
  heads[arcs[nodes[0]][nodes[0]].word] = -1;
  for (const { words, arc } of cycles.reverse().flat()) {
    if (words.every((word) => heads[word] === undefined)) heads[arc.word] = arc.head;
  }
  return heads;
}
