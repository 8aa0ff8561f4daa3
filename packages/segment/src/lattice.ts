import type { Dictionary } from './dictionary/format.js';

// The fields of a node. A node is its offset in `nodes`; the one at 0 is the start of the text.
const START = 0;
const END = 1;
const ENTRY = 2;
const CONTEXT = 3;
/** The cost of the best path to the node's end, which wraps at 32 bits. Only small differences are ever compared. */
const COST = 4;
const PREVIOUS = 5;
/** The node before this one in the list of those that end at the same place. */
const RIVAL = 6;
const FIELDS = 7;

const NONE = -1;

/** Candidate words, each linked to its cheapest predecessor as it is added: a Viterbi search. */
export class Lattice {
  private nodes = new Int32Array(FIELDS * 4096);
  private size = FIELDS;
  /** For each position, the newest node that ends there. */
  private endings = new Int32Array(1024);
  private readonly contexts: number;
  /** What `cheapestBefore` last found its node to cost. */
  private cheapestCost = 0;

  constructor(private readonly dictionary: Dictionary) {
    this.contexts = dictionary.tags.length;
    this.nodes[RIVAL] = NONE;
  }

  reset(textLength: number): void {
    if (this.endings.length <= textLength) this.endings = new Int32Array(2 * textLength);
    this.endings.fill(NONE, 0, textLength + 1);
    this.endings[0] = 0;
    this.size = FIELDS;
  }

  reaches(position: number): boolean {
    return this.endings[position] !== NONE;
  }

  /** In a tie MeCab takes the word that starts last, and of those the one it made first. */
  private cheapestBefore(position: number, context: number): number {
    const { nodes } = this;
    const { connectionCost } = this.dictionary;
    const row = context * this.contexts;
    let best = this.endings[position];
    let bestCost = (nodes[best + COST] + connectionCost[row + nodes[best + CONTEXT]]) | 0;
    for (let node = nodes[best + RIVAL]; node !== NONE; node = nodes[node + RIVAL]) {
      const extra = (nodes[node + COST] + connectionCost[row + nodes[node + CONTEXT]] - bestCost) | 0;
      if (extra < 0 || (extra === 0 && nodes[node + START] === nodes[best + START])) {
        best = node;
        bestCost = (bestCost + extra) | 0;
      }
    }
    this.cheapestCost = bestCost;
    return best;
  }

  /** Adds a range of entries as the word from `start` to `end`, following the words that end at `after`. */
  add(after: number, start: number, end: number, firstEntry: number, endEntry: number): void {
    if (this.size + FIELDS * (endEntry - firstEntry) > this.nodes.length) this.grow();
    const { nodes, endings } = this;
    const { entryContext, entryCost } = this.dictionary;
    for (let entry = firstEntry; entry < endEntry; entry++) {
      const node = this.size;
      this.size += FIELDS;
      nodes[node + START] = start;
      nodes[node + END] = end;
      nodes[node + ENTRY] = entry;
      nodes[node + CONTEXT] = entryContext[entry];
      nodes[node + PREVIOUS] = this.cheapestBefore(after, entryContext[entry]);
      nodes[node + COST] = this.cheapestCost + entryCost[entry];
      nodes[node + RIVAL] = endings[end];
      endings[end] = node;
    }
  }

  private grow(): void {
    const larger = new Int32Array(2 * this.nodes.length);
    larger.set(this.nodes);
    this.nodes = larger;
  }

  /** The words of the best path that ends at `position`. */
  bestPath<Word>(position: number, makeWord: (start: number, end: number, entry: number) => Word): Word[] {
    const { nodes } = this;
    const words: Word[] = [];
    for (let node = this.cheapestBefore(position, 0); node !== 0; node = nodes[node + PREVIOUS]) {
      words.push(makeWord(nodes[node + START], nodes[node + END], nodes[node + ENTRY]));
    }
    return words.reverse();
  }
}
