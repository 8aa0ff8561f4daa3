import {
  allIn,
  isElement,
  isPiece,
  textOf,
  hasWords,
  type Atom,
  type Element,
  type Inline,
  type Piece,
} from './inline.js';
import { spaced } from './spacing.js';

type Range = [start: number, end: number];

/** `printf` and its kind fill these in the order in which they stand. */
const UNNUMBERED = /^%(?!\d+\$|[({])[^%]+(?:%%)?$|^\{(?::.*)?\}$/;
/** What a piece counts for when an element's place is chosen, against 1 for a letter. */
const PIECE_WEIGHT = 100;
const SIGN_WEIGHT = 0.1;

const segmenter = new Intl.Segmenter('en', { granularity: 'word' });
const isWord = (atom?: Atom) => typeof atom === 'object' || /[\p{L}\p{N}]/u.test(atom ?? '');
/** Tags stand here within a word too, as in `H<sub>2</sub>O`. */
const BESIDE_DIGITS = /(?<=\p{L})(?=\p{N})|(?<=\p{N})(?=\p{L})/u;
const folded = (text: string) => text.normalize('NFKC').toLowerCase();

function atomsOf(parts: Atom[]): Atom[] {
  const runs: Atom[] = [];
  for (const part of parts)
    runs.push(typeof part === 'string' && typeof runs.at(-1) === 'string' ? `${runs.pop() as string}${part}` : part);
  return runs.flatMap((run): Atom[] =>
    typeof run === 'string'
      ? Array.from(segmenter.segment(run.replace(/ {2,}/g, ' ')), ({ segment }) => segment.split(BESIDE_DIGITS)).flat()
      : [run],
  );
}

/** For each node, the stretch of the sentence that it covers, from 0 to 1. Closing marks do not count. */
function sharesOf(nodes: Inline[]): Range[] {
  const whole = textOf(nodes, 'x');
  const length = whole.split('').findLastIndex(isWord) + 1 || 1;
  let end = 0;
  return nodes.map((node) => [Math.min(1, end / length), Math.min(1, (end += textOf([node], 'x').length) / length)]);
}

/** Puts each piece that the model lost before a word, about as far in as it was in the source. */
function withLost(atoms: Atom[], nodes: Inline[]): Atom[] {
  const present = new Set(atoms);
  const leaves = allIn(nodes).filter((node) => !isElement(node));
  const shares = sharesOf(leaves);
  const words = [...atoms.keys()].filter((index) => isWord(atoms[index]));
  const places = [...words, (words.at(-1) ?? -1) + 1];
  const lost = new Map<number, Piece[]>();
  leaves.forEach((leaf, i) => {
    if (!isPiece(leaf) || present.has(leaf)) return;
    const [start, end] = shares[i];
    lost.getOrInsert(places[Math.round((end === 1 ? 1 : start) * words.length)], []).push(leaf);
  });
  return [...atoms, ''].flatMap((atom, index) => [...(lost.get(index) ?? []), atom]).filter(Boolean);
}

const pairsIn = (word: string) =>
  word.length < 2 ? [word] : Array.from({ length: word.length - 1 }, (_, i) => word.slice(i, i + 2));

/** The free stretch that is most like `gloss`, the translation of the element's own text, and holds its pieces. */
function likeliest(
  atoms: Atom[],
  isFree: (index: number) => boolean,
  element: Element,
  gloss: string,
): Range | undefined {
  const own = new Set(allIn(element.children));
  const wanted = folded(gloss);
  const isFigure = !hasWords(wanted);
  const words = new Set(atomsOf([wanted]));
  function weigh(atom: Atom): number {
    if (typeof atom === 'object') return own.has(atom) ? PIECE_WEIGHT : -PIECE_WEIGHT;
    const word = folded(atom);
    // The signs of "$20" or "[1]" go with it.
    if (!isWord(atom)) return isFigure && word.trim() && words.has(word) ? SIGN_WEIGHT : 0;
    // A lone kana is a particle or an ending, and turns up in any gloss.
    if (words.has(word)) return /^\p{sc=Hiragana}$/u.test(word) ? 0 : word.length;
    const pairs = pairsIn(word);
    return word.length * ((1.5 * pairs.filter((pair) => wanted.includes(pair)).length) / pairs.length - 1);
  }
  let best: Range | undefined;
  let [most, sum, start] = [0, 0, 0];
  atoms.forEach((atom, index) => {
    if (sum <= 0) [sum, start] = [0, index];
    sum += isFree(index) ? weigh(atom) : -Infinity;
    if (sum > most) [most, best] = [sum, [start, index + 1]];
  });
  return best;
}

/** The free words that are about as far in as the element was, or failing those an empty range. */
function proportional(atoms: Atom[], isFree: (index: number) => boolean, [from, to]: Range): Range {
  const last = atoms.findLastIndex(isWord) + 1;
  const distance = (index: number) => Math.abs(index - from * last);
  const [start] = [...atoms.keys()]
    .filter((i) => isFree(i) && isWord(atoms[i]))
    .sort((a, b) => distance(a) - distance(b));
  if (start === undefined || from === 1) return [atoms.length, atoms.length];
  if (from === to) return from === 0 ? [0, 0] : [start, start];
  let end = start + 1;
  while (end < Math.round(to * last) && isFree(end)) end++;
  while (!isWord(atoms[end - 1])) end--;
  return [start, end];
}

interface Writing {
  glosses: Map<Element, string>;
  escape: (text: string) => string;
}

/** Elements take ranges that do not overlap, and their children ranges within those, so the tags always nest. */
function withTags(atoms: Atom[], nodes: Inline[], writing: Writing): string {
  const shares = sharesOf(nodes);
  const taken = new Set<number>();
  const isFree = (index: number) => !taken.has(index);
  const placed = new Map<Element, Range>();
  function place(find: (element: Element, share: Range) => Range | undefined, isEmpty: boolean): void {
    nodes.forEach((node, i) => {
      if (!isElement(node) || placed.has(node) || (node.children.length === 0) !== isEmpty) return;
      const range = find(node, shares[i]);
      if (range) placed.set(node, range);
      for (let index = range?.[0] ?? 0; index < (range?.[1] ?? 0); index++) taken.add(index);
    });
  }
  const isAll = (element: Element) => textOf(element.children, 'x').trim() === textOf(nodes, 'x').trim();
  place((element) => (isAll(element) && taken.size === 0 ? [0, atoms.length] : undefined), false);
  place(
    (element) => likeliest(atoms, isFree, element, writing.glosses.get(element) ?? textOf(element.children)),
    false,
  );
  for (const isEmpty of [false, true]) place((_, share) => proportional(atoms, isFree, share), isEmpty);

  const write = (start: number, end?: number) =>
    atoms
      .slice(start, end)
      .map((atom) => (typeof atom === 'string' ? writing.escape(atom) : atom.raw))
      .join('');
  let [text, written] = ['', 0];
  for (const [{ open, close, children }, range] of [...placed].sort(([, a], [, b]) => a[0] - b[0] || a[1] - b[1])) {
    const [start, end] = range.map((edge) => Math.max(edge, written));
    text += write(written, start) + open + withTags(atoms.slice(start, end), children, writing) + close;
    written = end;
  }
  return text + write(written);
}

/** A sentence's translation with each of the source's pieces and tags in it once. */
export function restore(parts: Atom[], nodes: Inline[], writing: Writing) {
  const inOrder = allIn(nodes).filter((node) => isPiece(node) && UNNUMBERED.test(node.raw)) as Piece[];
  const unnumbered = new Set<Atom>(inOrder);
  let [next, reordered] = [0, false];
  const atoms = withLost(atomsOf(parts), nodes).map((atom) => {
    if (!unnumbered.has(atom)) return atom;
    reordered ||= atom !== inOrder[next];
    return inOrder[next++];
  });
  return { text: withTags(spaced(atoms, nodes), nodes, writing).trim(), reordered };
}
