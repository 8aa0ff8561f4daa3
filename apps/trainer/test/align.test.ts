import { parsePharaoh } from '@honyaku/corpus';
import { describe, expect, it } from 'vitest';
import { expectOneLine, expectSuccess, honyaku, linesOf, records, write } from './support.js';

const align = (...args) => expectSuccess(honyaku(['align', ...args])).stdout;
const linesIn = (output) => output.split('\n').slice(0, -1);

describe('honyaku align', () => {
  const rows = linesIn(align('train.ja', 'train.en', '--format', 'jsonl')).map((line) => JSON.parse(line));

  it('splits unspaced Japanese, and shows the words that the links count', () => {
    expect(rows.map((row) => row.source.join(''))).toEqual(records.map((record) => record.source));
    expect(rows.map((row) => row.target.join(' '))).toEqual(records.map((record) => record.target));
    const partners = rows.flatMap(({ source, target, links }) =>
      links.filter(([i]) => source[i] === '昨日').map(([, j]) => target[j]),
    );
    expect(partners.length).toBeGreaterThan(10);
    expect(partners.filter((word) => /yesterday/i.test(word)).length).toBeGreaterThan(0.9 * partners.length);
  });

  it('gives the same links for those words with spaces, a BOM, CRLF and a blank line', () => {
    write('spaced.ja', `\uFEFF\r\n${rows.map((row) => `${row.source.join('\u00a0 ')}\r\n`).join('')}`);
    const result = expectSuccess(honyaku(['align', 'spaced.ja', write('spaced.en', `\n${linesOf('target')}`)]));
    expect(linesIn(result.stdout).map((line) => parsePharaoh(line))).toEqual([[], ...rows.map((row) => row.links)]);
    expect(result.stderr).toBe('');
  });

  it('writes columns, and splits as it is told', () => {
    const files = [write('one.ja', '犬が走る\n'), write('one.en', 'Dogs run.\n'), '--format', 'tsv'];
    expect(align(...files)).toMatch(/^犬 が 走る\tDogs run\.\t[\d -]*\t[\d.]+\n$/);
    expect(align(...files, '--split-source', 'spaces')).toMatch(/^犬が走る\t/);
  });

  it('counts a word as the same in any case or punctuation, unless --exact', () => {
    const files = [write('case.a', 'a\n'.repeat(31)), write('case.b', `${'dog\n'.repeat(30)}"Dog,"\n`)];
    const scores = (...flags) =>
      new Set(linesIn(align(...files, '--format', 'tsv', ...flags)).map((line) => line.split('\t')[3]));
    expect([scores().size, scores('--exact').size]).toEqual([1, 2]);
  });

  it('joins its two directions to the same links, and notices swapped positions', () => {
    const [forward, reverse] = ['forward', 'reverse'].map((method) =>
      align('train.ja', 'train.en', '--method', method),
    );
    const joined = align('--symmetrize', write('forward', forward), write('reverse', reverse));
    expect(linesIn(joined).map((line) => parsePharaoh(line))).toEqual(rows.map((row) => row.links));
    write('swapped', reverse.replace(/(\d+)-(\d+)/g, '$2-$1'));
    expectOneLine(honyaku(['align', '--symmetrize', 'forward', 'swapped']), /add --swap/);
    expect(align('--symmetrize', 'forward', 'swapped', '--swap')).toBe(joined);
  });

  it.each([
    [['train.ja', write('short', 'a\n')], /short has 1 line/],
    [['short', write('long', `${'a '.repeat(2001)}\n`)], /long, line 1: more than 2000 words/],
    [['short', 'short', '--method', 'gdfa'], /"gdfa".*grow-diag/],
    [['short', 'short', '--iterations', 'many'], /from 1 to 100/],
    [['short', 'short', '--symmetrize'], /short, line 1: "a" is not a link/],
    [['short', 'short', '--symmetrize', '--format', 'tsv'], /cannot be used with/],
    [['short', 'short', '--swap'], /add --symmetrize/],
  ])('refuses %j', (args, message) => expectOneLine(honyaku(['align', ...args]), message));
});
