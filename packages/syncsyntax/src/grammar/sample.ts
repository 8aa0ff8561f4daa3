import { Random } from '@honyaku/common';
import { isBlank, type ParallelRecord } from '@honyaku/corpus';

/**
 * What `describe` says of randomly drawn records whose text has at most `characters` in all: the whole of a small corpus.
 * It is kept as JSON, which is compact and holds on to no block of a file.
 */
export class Sample<Item> {
  private kept: { lot: number; characters: number; json: string }[] = [];
  private readonly random = new Random('syntax sample');
  private threshold = 1;

  constructor(private room: number) {}

  offer(record: ParallelRecord, describe: () => Item | undefined): void {
    // The copies that a weight makes are no new evidence.
    if (record.repeated || isBlank(record)) return;
    const lot = this.random.uniform();
    const item = lot < this.threshold ? describe() : undefined;
    if (item === undefined) return;
    const characters = record.source.length + record.target.length;
    this.kept.push({ lot, characters, json: JSON.stringify(item) });
    for (this.room -= characters; this.room < 0;) {
      this.threshold *= 0.9;
      for (const { lot, characters } of this.kept) if (lot >= this.threshold) this.room += characters;
      this.kept = this.kept.filter(({ lot }) => lot < this.threshold);
    }
  }

  get size(): number {
    return this.kept.length;
  }

  at(index: number): Item {
    return JSON.parse(this.kept[index].json) as Item;
  }

  *[Symbol.iterator](): Generator<Item> {
    for (let index = 0; index < this.size; index++) yield this.at(index);
  }
}
