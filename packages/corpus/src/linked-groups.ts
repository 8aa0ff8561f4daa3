import { Random } from '@honyaku/common';

/** Records that must land on the same side of a split. One member of each group, its leader, stands for all. */
export class LinkedGroups {
  /** For each record, the index of its group's leader. */
  readonly leaders: Int32Array;
  /** By leader. */
  readonly sizes: Int32Array;

  /** Each column numbers something of every record, or has -1. Records that share a number in a column are joined. */
  constructor(columns: ArrayLike<number>[]) {
    const { length } = columns[0];
    const parents = new Int32Array(length).map((_, index) => index);
    const leaderOf = (index: number) => {
      while (parents[index] !== index) index = parents[index] = parents[parents[index]];
      return index;
    };
    for (const column of columns) {
      const firstWith = new Int32Array(length).fill(-1);
      for (let index = 0; index < length; index++) {
        const number = column[index];
        if (number < 0) continue;
        if (firstWith[number] < 0) firstWith[number] = index;
        else parents[leaderOf(index)] = leaderOf(firstWith[number]);
      }
    }
    this.leaders = parents.map((_, index) => leaderOf(index));
    this.sizes = new Int32Array(length);
    for (const leader of this.leaders) this.sizes[leader]++;
  }

  /** The leaders, in a seeded order. */
  shuffled(seed: number): Int32Array {
    return new Random('hold out', seed).shuffle(this.leaders.filter((leader, index) => leader === index));
  }

  /** Puts last the groups that would make up much of a set of this size by themselves, as a much-repeated line would. */
  smallFirst(leaders: Int32Array, wanted: number): Int32Array {
    const bulk = (leader: number) => (this.sizes[leader] > wanted / 10 ? this.sizes[leader] : 0);
    return leaders.toSorted((a, b) => bulk(a) - bulk(b));
  }

  /** Takes, in order, each group that brings the total closer to `wanted` without passing `most`. */
  fill(leaders: Int32Array, wanted: number, most: number): { chosen: Int32Array; total: number } {
    let total = 0;
    const chosen = leaders.filter((leader) => {
      const size = this.sizes[leader];
      const fits = total + size / 2 < wanted && total + size <= most;
      if (fits) total += size;
      return fits;
    });
    return { chosen, total };
  }
}
