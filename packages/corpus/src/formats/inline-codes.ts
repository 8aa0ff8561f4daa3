import { oneLine } from './record.js';
import { textOf, type Element } from './xml-element.js';

/** The inline elements of TMX, XLIFF 1.2 and XLIFF 2. Any other, such as `mrk` or `hi`, only marks text, which stays. */
const KINDS = new Map(
  Object.entries({ opens: 'bpt bx sc', closes: 'ept ex ec', wraps: 'g pc', alone: 'ph x it ut' }).flatMap(
    ([kind, names]) => names.split(' ').map((name) => [name, kind]),
  ),
);

/** `numbers` holds the codes that the other side has shown, so that a code has one number on both. */
function withPlaceholders(side: Element, numbers: Map<string, number>): string {
  const occurrences = new Map<string, number>();
  const opened = new Map<string | undefined, number>();

  function numberOf(code: Element): number {
    let identity = code.attributes.x ?? code.attributes.id;
    if (identity === undefined) {
      const content = `${code.name} ${textOf(code)}`;
      occurrences.set(content, (occurrences.get(content) ?? 0) + 1);
      identity = `${content} ${occurrences.get(content)}`;
    }
    return numbers.getOrInsert(identity, numbers.size + 1);
  }

  function write(node: Element | string): string {
    if (typeof node === 'string') return node;
    const { i, rid, startRef, id, hex = '' } = node.attributes;
    if (node.name === 'cp')
      return /^(10|0?[\da-f])?[\da-f]{1,4}$/i.test(hex) ? String.fromCodePoint(parseInt(hex, 16)) : '\uFFFD';
    const kind = KINDS.get(node.name);
    if (!kind) return node.children.map(write).join('');
    const link = i ?? rid ?? startRef ?? id;
    if (kind === 'closes') return `</${opened.get(link) ?? numberOf(node)}>`;
    const number = numberOf(node);
    if (kind === 'opens') opened.set(link, number);
    if (kind === 'wraps') return `<${number}>${node.children.map(write).join('')}</${number}>`;
    return kind === 'opens' ? `<${number}>` : `<${number}/>`;
  }
  return write(side);
}

/** The text of two segments. Codes become `<1>`…`</1>` and `<2/>`, numbered in the order of the source. */
export function pairOf(source?: Element, target?: Element): { source: string; target: string } {
  const numbers = new Map<string, number>();
  const textIn = (side?: Element) => {
    if (!side) return '';
    const [only] = side.children;
    return oneLine(side.children.length === 1 && typeof only === 'string' ? only : withPlaceholders(side, numbers));
  };
  return { source: textIn(source), target: textIn(target) };
}
