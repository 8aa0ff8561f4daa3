import * as fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { formatPharaoh, parsePharaoh, symmetrize, SYMMETRIZATIONS } from '../src/index.js';

const position = fc.nat({ max: 7 });
const links = fc.array(fc.tuple(position, position), { maxLength: 12 });
const check = (property) => fc.assert(property, { seed: 1 });

describe('the Pharaoh format', () => {
  it('reads what it writes', async () => {
    await check(fc.property(links, (given) => void expect(parsePharaoh(formatPharaoh(given))).toEqual(given)));
  });

  it('takes any white space', () => {
    expect(formatPharaoh(parsePharaoh(' 0-0\t 10-2 \r'))).toBe('0-0 10-2');
    expect(parsePharaoh(' ')).toEqual([]);
  });

  it.each(['1', '1-', '-1-2', '1p2', '1-2-3', '1-2,3-4', '1000000-0'])('refuses %s', (text) => {
    expect(() => parsePharaoh(`0-0 ${text}`, 'a, line 3')).toThrow(`a, line 3: "${text}" is not a link`);
  });
});

describe('symmetrize', () => {
  // 2-2 grows from 1-1 and 2-3 from that. 0-1 has a neighbour but no new word, 0-6 one new word, and 5-5 two.
  it.each([
    ['intersection', '0-0 1-1'],
    ['grow-diag', '0-0 1-1 2-2 2-3'],
    ['grow-diag-final-and', '0-0 1-1 2-2 2-3 5-5'],
    ['grow-diag-final', '0-0 0-6 1-1 2-2 2-3 5-5'],
    ['union', '0-0 0-1 0-6 1-1 2-2 2-3 5-5'],
    ['forward', '0-0 0-6 1-1 2-3'],
    ['reverse', '0-0 0-1 1-1 2-2 5-5'],
  ])('%s', (method, expected) => {
    const [forward, reverse] = ['0-0 1-1 2-3 0-6', '5-5 0-0 0-1 1-1 2-2'].map((line) => parsePharaoh(line));
    expect(formatPharaoh(symmetrize(forward, reverse, method))).toBe(expected);
  });

  it('stays between the intersection and the union, whatever the order of the links', async () => {
    const property = fc.property(links, links, fc.constantFrom(...SYMMETRIZATIONS), (forward, reverse, method) => {
      const joined = symmetrize(forward, reverse, method);
      expect([...forward, ...reverse]).toEqual(expect.arrayContaining(joined));
      expect(joined).toEqual(expect.arrayContaining(forward.filter((a) => reverse.some((b) => `${a}` === `${b}`))));
      expect(new Set(joined.map(String)).size).toBe(joined.length);
      expect(symmetrize(forward.toReversed(), reverse.toReversed(), method)).toEqual(joined);
    });
    await check(property);
  });

  it('lists the methods when given another', () => {
    expect(() => symmetrize([], [], 'gdfa')).toThrow(/"gdfa".*grow-diag-final-and/);
  });
});
