/** Runs the generator anew each time that the result is gone through. */
export const repeatable = <Item>(generate: () => AsyncGenerator<Item>): AsyncIterable<Item> => ({
  [Symbol.asyncIterator]: generate,
});
