import { HonyakuError } from '@honyaku/common';

/** The positions of two tokens that translate each other, counted from 0. */
export type Link = readonly [source: number, target: number];

export const byPosition = (a: Link, b: Link) => a[0] - b[0] || a[1] - b[1];

/** One line of the Pharaoh format, such as `0-0 1-2`. */
export function formatPharaoh(links: readonly Link[]): string {
  return links.map((link) => `${link[0]}-${link[1]}`).join(' ');
}

/** The links of one line, in its order. `name` says where the line is from, for messages. */
export function parsePharaoh(line: string, name = 'Links'): Link[] {
  return (line.match(/\S+/g) ?? []).map((text) => {
    const match = /^(\d{1,6})-(\d{1,6})$/.exec(text);
    if (match) return [Number(match[1]), Number(match[2])];
    throw new HonyakuError(
      'input',
      `${name}: ${JSON.stringify(text.slice(0, 40))} is not a link; write two positions below a million, as in "0-0 1-2".`,
    );
  });
}
