/** How many arcs lie above each word. Undefined unless the heads make trees: none is out of range, or in a cycle. */
export function depthsOf(heads: readonly (number | null)[]): number[] | undefined {
  const depths = new Array<number>(heads.length);
  for (let word = 0; word < heads.length; word++) {
    const path: number[] = [];
    let above = word;
    for (; above !== -1 && depths[above] === undefined; above = heads[above] ?? -1) {
      if (heads[above] === undefined || path.push(above) > heads.length) return undefined;
    }
    let depth = depths[above] ?? -1;
    for (const below of path.reverse()) depths[below] = ++depth;
  }
  return depths;
}
