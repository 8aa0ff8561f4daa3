/** A binary heap of numbers. `precedes(a, b)` says that `a` leaves first. */
export class Heap {
  private readonly items: number[] = [];

  constructor(private readonly precedes: (a: number, b: number) => boolean) {}

  push(item: number): void {
    const { items } = this;
    let at = items.length;
    while (at > 0 && this.precedes(item, items[(at - 1) >> 1])) {
      items[at] = items[(at - 1) >> 1];
      at = (at - 1) >> 1;
    }
    items[at] = item;
  }

  pop(): number | undefined {
    const { items } = this;
    const last = items.pop();
    if (last === undefined || items.length === 0) return last;
    const first = items[0];
    let at = 0;
    for (let child = 1; child < items.length; child = 2 * at + 1) {
      if (child + 1 < items.length && this.precedes(items[child + 1], items[child])) child++;
      if (!this.precedes(items[child], last)) break;
      items[at] = items[child];
      at = child;
    }
    items[at] = last;
    return first;
  }
}
