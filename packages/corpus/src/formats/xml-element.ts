import type { ParallelRecord } from '../types.js';

export interface Element {
  /** Without its namespace prefix. */
  name: string;
  attributes: Record<string, string | undefined>;
  /** Kept only inside a unit. */
  children: (Element | string)[];
  line: number;
}

/** One kind of XML file. Each of its units is built as a small tree, and dropped once it has given its records. */
export interface Dialect {
  units: string[];
  /** Told of each element outside the units, as it opens. */
  enter?(element: Element): void;
  /** `ancestors` starts with the root. */
  recordsOf(unit: Element, ancestors: Element[]): ParallelRecord[];
}

export const childrenNamed = ({ children }: Element, name: string) =>
  children.filter((child): child is Element => typeof child !== 'string' && child.name === name);

export const descendantsNamed = ({ children }: Element, name: string): Element[] =>
  children.flatMap((child) =>
    typeof child === 'string' ? [] : child.name === name ? child : descendantsNamed(child, name),
  );

export const textOf = (node: Element | string): string =>
  typeof node === 'string' ? node : node.children.map(textOf).join('');
