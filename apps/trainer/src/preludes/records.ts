import { repeatable } from '@honyaku/common';

/** Items that can be gone through more than once, and need not fit in memory. */
export type Many<Item> = Iterable<Item> | AsyncIterable<Item>;

/** Changes each item. To return an empty list drops it. */
export function flatMapped<Item, Result>(
  items: Many<Item>,
  change: (item: Item, index: number) => Result | Result[],
): AsyncIterable<Result> {
  return repeatable(async function* () {
    let index = 0;
    for await (const item of items) {
      const changed = change(item, index++);
      if (Array.isArray(changed)) yield* changed;
      else yield changed;
    }
  });
}
