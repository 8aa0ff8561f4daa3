/** Groups items of like size. A group's count times its largest size stays within `budget`, unless it is one item. */
export function* batchesOf<Item>(items: readonly Item[], sizeOf: (item: Item) => number, budget: number) {
  let batch: Item[] = [];
  for (const item of items.toSorted((a, b) => sizeOf(a) - sizeOf(b))) {
    if (batch.length > 0 && (batch.length + 1) * sizeOf(item) > budget) {
      yield batch;
      batch = [];
    }
    batch.push(item);
  }
  if (batch.length > 0) yield batch;
}
