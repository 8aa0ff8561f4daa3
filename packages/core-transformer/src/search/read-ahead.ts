/**
 * Maps items in order, working on up to `limit` at once. A result is given as soon as it is ready, even while the next
 * item has not come: the other end of a pipe may be waiting for it.
 */
export async function* readAhead<Item, Result>(
  items: AsyncIterable<Item> | Iterable<Item>,
  limit: number,
  map: (item: Item) => Promise<Result>,
): AsyncGenerator<Result> {
  const source = (async function* () {
    yield* items;
  })();
  let wanted = true;
  const next = () => {
    const result = source
      .next()
      .then(async ({ done, value }) => (done || !wanted ? undefined : { value: await map(value) }));
    // A failure is thrown when its turn comes.
    result.catch(() => {});
    return result;
  };
  const queue = Array.from({ length: limit }, next);
  try {
    for (let result = await queue.shift(); result; result = await queue.shift()) {
      yield result.value;
      queue.push(next());
    }
  } finally {
    wanted = false;
    // It would wait for an item that may never come.
    source.return().catch(() => {});
  }
}
