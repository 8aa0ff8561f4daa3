import { encodeDictionary, type Category, type Tag } from './format.js';

/** MeCab breaks a tie by the order in which it read the files. This order gives sacreBLEU's build of IPADIC. */
const LEXICON_FILES = `Adj Noun.adjv Noun Noun.demonst Noun.org Suffix Noun.adverbal Verb Interjection Noun.others
  Noun.nai Conjunction Postp Noun.name Postp-col Others Adverb Filler Noun.place Adnominal
  Noun.proper Noun.verbal Prefix Noun.number Auxil Symbol`.split(/\s+/);

interface Entry {
  surface: string;
  context: number;
  cost: number;
  features: string[];
}

const linesOf = (text: string) => text.split('\n').filter((line) => line.trim() !== '');

/** Parses rows of `surface,left context,right context,cost,features…`. */
function parseEntries(csv: string): Entry[] {
  return linesOf(csv).map((line) => {
    const [surface, context, , cost, ...features] = line.split(',', 10);
    return { surface, context: Number(context), cost: Number(cost), features };
  });
}

function tagOf({ features }: Entry): Tag {
  const partOfSpeech = features.slice(0, 4).filter((level) => level !== '*');
  return features[4] === '*'
    ? { partOfSpeech }
    : { partOfSpeech, conjugation: { type: features[4], form: features[5] } };
}

/** Entries that differ only in reading are one word to us, and only the cheapest could ever win. */
function withoutDominated(homographs: Entry[]): Entry[] {
  const beats = (a: Entry, b: Entry, aIsEarlier: boolean) => a.cost < b.cost || (a.cost === b.cost && aIsEarlier);
  return homographs.filter((b, j) => !homographs.some((a, i) => a.context === b.context && beats(a, b, i < j)));
}

function buildTrie(lexicon: Entry[]) {
  const sorted = lexicon.toSorted((a, b) => (a.surface < b.surface ? -1 : a.surface > b.surface ? 1 : 0));
  // Each node covers the sorted entries that share its first `depth` units. The loop appends the nodes it finds.
  const nodes = [{ from: 0, to: sorted.length, depth: 0, label: 0 }];
  const entries: Entry[] = [];
  const firstChild: number[] = [];
  const firstEntry: number[] = [];
  const rootChild = new Uint16Array(0x10000);
  for (const { from, to, depth } of nodes) {
    firstChild.push(nodes.length);
    firstEntry.push(entries.length);
    let next = from;
    while (next < to && sorted[next].surface.length === depth) next++;
    entries.push(...withoutDominated(sorted.slice(from, next)));
    while (next < to) {
      const start = next;
      const label = sorted[start].surface.charCodeAt(depth);
      while (next < to && sorted[next].surface.charCodeAt(depth) === label) next++;
      if (depth === 0) rootChild[label] = nodes.length;
      nodes.push({ from: start, to: next, depth: depth + 1, label });
    }
  }
  return {
    entries,
    firstChild: Int32Array.from([...firstChild, nodes.length]),
    firstEntry: Int32Array.from([...firstEntry, entries.length]),
    rootChild,
    label: Uint16Array.from(nodes, (node) => node.label),
  };
}

/** Reads char.def, in which a later range overrides an earlier one. Appends each category's guesses to `entries`. */
function parseCategories(definitions: string, guesses: Entry[], entries: Entry[]) {
  const rows = linesOf(definitions.replace(/#.*/g, '')).map((line) => line.trim().split(/\s+/));
  const rules = rows.filter(([first]) => !first.startsWith('0x'));
  const indexOf = (name: string) => rules.findIndex(([ruleName]) => ruleName === name);
  const categories = rules.map(([name, always, wholeRun, upTo]): Category => {
    const firstEntry = entries.length;
    const endEntry = entries.push(...guesses.filter((guess) => guess.surface === name));
    return { always: always === '1', wholeRun: wholeRun === '1', upTo: Number(upTo), firstEntry, endEntry };
  });
  const categoryBits = new Uint16Array(0x10000);
  const mainCategory = new Uint8Array(0x10000);
  for (const [range, ...names] of [['0x0..0xFFFF', 'DEFAULT'], ...rows.filter((row) => !rules.includes(row))]) {
    const [first, last = first] = range.split('..').map(Number);
    const bits = names.reduce((sum, name) => sum | (1 << indexOf(name)), 0);
    categoryBits.fill(bits, first, last + 1);
    mainCategory.fill(indexOf(names[0]), first, last + 1);
  }
  return { categories, categoryBits, mainCategory };
}

function parseConnections(definitions: string, contexts: number): Int16Array {
  const costs = new Int16Array(contexts * contexts);
  for (const [, previous, next, cost] of definitions.matchAll(/^(\d+) (\d+) (-?\d+)$/gm)) {
    costs[Number(next) * contexts + Number(previous)] = Number(cost);
  }
  return costs;
}

/** Compiles IPADIC's source files, which `read` gives by name, into the parts of one file. */
export function compileDictionary(read: (file: string) => string): Uint8Array[] {
  const lexicon = LEXICON_FILES.flatMap((name) => parseEntries(read(`${name}.csv`)));
  const tags: Tag[] = [{ partOfSpeech: ['BOS/EOS'] }];
  for (const entry of lexicon) tags[entry.context] ??= tagOf(entry);
  const { entries, ...trie } = buildTrie(lexicon);
  const firstGuess = entries.length;
  // The original calls an unknown symbol a verbal noun. sacreBLEU's build mends that label, and keeps the costs.
  const guesses = parseEntries(read('unk.def').replace(/^(SYMBOL,.*)名詞,サ変接続/m, '$1記号,一般'));
  const { categories, ...characters } = parseCategories(read('char.def'), guesses, entries);
  return encodeDictionary(
    { categories, tags, firstGuess, guessTags: entries.slice(firstGuess).map(tagOf) },
    {
      ...trie,
      ...characters,
      entryContext: Uint16Array.from(entries, (entry) => entry.context),
      entryCost: Int16Array.from(entries, (entry) => entry.cost),
      connectionCost: parseConnections(read('matrix.def'), tags.length),
    },
  );
}
