/** The items in lists of `size`. The last may be shorter, and none is empty. */
export async function* inGroups<Item>(
  items: Iterable<Item> | AsyncIterable<Item>,
  size: number,
): AsyncGenerator<Item[]> {
  const group: Item[] = [];
  for await (const item of items) if (group.push(item) === size) yield group.splice(0);
  if (group.length > 0) yield group;
}
