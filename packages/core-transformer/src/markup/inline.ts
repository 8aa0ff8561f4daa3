/** What a translation carries over as one word: an address, a placeholder, or an element that is not to be translated. */
export interface Piece {
  raw: string;
  kind: 'url' | 'placeholder' | 'element';
}

/** Tags that move with the words between them. An image or a comment has no children, and nothing to close it. */
export interface Element {
  open: string;
  close: string;
  children: Inline[];
}

export type Inline = string | Piece | Element;

/** A word, a space, a mark or a piece of a translation. Tags go only between these. */
export type Atom = string | Piece;

/** Markup that stays where it is, such as the start of a paragraph, and the runs of text between. */
export type Block = string | Inline[];

export const isElement = (node: Inline): node is Element => typeof node === 'object' && 'children' in node;
export const isPiece = (node: Inline): node is Piece => typeof node === 'object' && 'raw' in node;

/** Every node, each element before its children. */
export const allIn = (nodes: Inline[]): Inline[] =>
  nodes.flatMap((node) => (isElement(node) ? [node, ...allIn(node.children)] : [node]));

/** The text without its tags, and with `piece` for each piece. */
export const textOf = (nodes: Inline[], piece = ' '): string =>
  nodes.map((node) => (isElement(node) ? textOf(node.children, piece) : isPiece(node) ? piece : node)).join('');

export const hasWords = (text: string) => /\p{L}/u.test(text);
