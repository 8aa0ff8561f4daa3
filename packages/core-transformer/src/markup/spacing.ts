import { allIn, isElement, isPiece, type Atom, type Inline, type Piece } from './inline.js';
import { protectedSpans } from './tokens.js';

/** How many atoms after an address are read to see whether it ends there. */
const LOOK_AHEAD = 16;

const rawOf = (atom: Atom = '') => (typeof atom === 'string' ? atom : atom.raw);
const isSpace = (atom: Atom) => typeof atom === 'string' && !atom.trim();

/** The character on either side of each piece in the source. */
function neighboursIn(nodes: Inline[]) {
  const leaves = allIn(nodes).filter((node) => !isElement(node)) as Atom[];
  const sidesAt = (i: number) => ({ before: rawOf(leaves[i - 1]).slice(-1), after: rawOf(leaves[i + 1]).slice(0, 1) });
  return new Map(leaves.flatMap((leaf, i) => (isPiece(leaf) ? [[leaf, sidesAt(i)] as const] : [])));
}

/** Whether the piece is still found, as it is, between these texts. */
function standsOut(before: string, { raw, kind }: Piece, after: string): boolean {
  if (kind === 'element' || raw.startsWith('<')) return true;
  const spans = protectedSpans(before + raw + after);
  return spans.some(({ start, end }) => start === before.length && end === before.length + raw.length);
}

/**
 * Parts a piece from a word that the source did not join it to, and from whatever would make it read as a longer address
 * or another placeholder. Any other space would break the likes of `{n}px` and `[text](address)`.
 */
export function spaced(atoms: Atom[], nodes: Inline[]): Atom[] {
  const neighbours = neighboursIn(nodes);
  function needsSpace(before: Atom, atom: Atom, index: number): boolean {
    const [last, first] = [rawOf(before).slice(-1), rawOf(atom).slice(0, 1)];
    if (typeof atom === 'object') {
      const joins = typeof before === 'object' || /[\p{sc=Latin}\d%$#{\\]/u.test(last);
      if (joins && last !== neighbours.get(atom)?.before) return true;
      if (!standsOut(typeof before === 'string' ? before : '', atom, '')) return true;
    }
    if (typeof before === 'string') return false;
    const joins = before.kind === 'url' ? /[\p{L}\p{N}]/u : /[\p{sc=Latin}\d_]/u;
    if (joins.test(first) && first !== neighbours.get(before)?.after) return true;
    const rest = atoms.slice(index, index + LOOK_AHEAD);
    return !standsOut('', before, rest.map((one) => rawOf(one)).join(''));
  }
  return atoms.flatMap((atom, i) =>
    i > 0 && !isSpace(atoms[i - 1]) && !isSpace(atom) && needsSpace(atoms[i - 1], atom, i) ? [' ', atom] : [atom],
  );
}
