/** Deals items into `count` hands of about equal cost: the dearest first, each to the lightest hand. */
export function dealEvenly<Item>(items: Item[], count: number, costOf: (item: Item) => number): Item[][] {
  const hands = Array.from({ length: count }, () => ({ cost: 0, items: [] as Item[] }));
  for (const { item, cost } of items.map((item) => ({ item, cost: costOf(item) })).sort((a, b) => b.cost - a.cost)) {
    const lightest = hands.reduce((least, hand) => (hand.cost < least.cost ? hand : least));
    lightest.cost += cost;
    lightest.items.push(item);
  }
  return hands.map((hand) => hand.items);
}
