/** So many different sentences are not in order by chance. */
const RUN = 8;

/**
 * How far into a file of parses a corpus has come. One match does not tell: a common sentence that was not parsed takes
 * the parse of a twin far ahead, and to follow it would lose all those between.
 */
export class Headway {
  /** A number of parses. */
  reached = 0;
  private readonly run = new Set<string>();
  private start = 0;
  private last = -1;

  /** A sentence with these letters has taken `count` new parses, from `index` on. */
  note(letters: string, index: number, count: number): void {
    this.reached += count;
    if (index < this.last) this.run.clear();
    if (this.run.size === 0) this.start = index;
    this.last = index;
    if (this.run.add(letters).size < RUN) return;
    this.reached = Math.max(this.reached, this.start);
    this.run.clear();
  }
}
