import { gzipSync } from 'node:zlib';
import { describe, expect, it } from 'vitest';
import { readParallel, streamParallel } from '@honyaku/corpus';
import { dataFile, hasData } from '../../../tools/test-support.js';
import { failure, scratchFile } from '../../common/test/support.js';

const files = (source: string | Uint8Array, target: string | Uint8Array) => ({
  source: scratchFile('text.ja', source),
  target: scratchFile('text.en', target),
});

async function collect(paths: { source: string; target: string }) {
  const records = [];
  for await (const record of streamParallel(paths)) records.push(record);
  return records;
}

describe.each([
  ['readParallel', readParallel],
  ['streamParallel', collect],
])('%s', (_, read) => {
  const clean = [
    { source: '猫', target: 'cat' },
    { source: '', target: ' ' },
    { source: '犬', target: 'dog' },
  ];

  it.each([
    ['clean', '猫\n\n犬\n'],
    ['with a byte order mark', '\uFEFF猫\n\n犬\n'],
    ['with CRLF', '猫\r\n\r\n犬\r\n'],
    ['with no final newline', '猫\n\n犬'],
  ])('reads a file that is %s, plain or gzip, keeping blank lines', async (_, text) => {
    const paths = files(text, 'cat\n \ndog\n');
    expect(await read(paths)).toEqual(clean);
    expect(await read({ ...paths, source: scratchFile('text.ja.gz', gzipSync(text)) })).toEqual(clean);
  });

  it.each(['a\rb', 'a\u2028b', 'a\u0085b', '"a\tb'])('takes %j for one line of text', async (line) => {
    expect(await read(files(`${line}\nc\n`, 'x\ny\n'))).toEqual([
      { source: line, target: 'x' },
      { source: 'c', target: 'y' },
    ]);
  });

  it('stays aligned when one side arrives in many more blocks', async () => {
    const records = Array.from({ length: 20_000 }, (_, i) => ({
      source: `${i}`,
      target: `${'語'.repeat(i % 40)}${i}`,
    }));
    const side = (name: 'source' | 'target') => records.map((record) => record[name]).join('\n');
    expect(await read(files(side('source'), side('target')))).toEqual(records);
  });

  it('passes over blank lines at the end of one file, unless they may hide a lost line', async () => {
    expect(await read(files('猫\n\n犬\n\n \n', 'cat\n \ndog\n'))).toEqual(clean);
    await expect(read(files('a\nb\nc\n\n', 'A\nC\n\n'))).rejects.toThrow(/line 4 has no partner/);
    await expect(read(files('a\n\nb\n', 'A\n'))).rejects.toThrow(/line 2 has no partner/);
  });

  it('names the cause when lines end with CR alone', async () => {
    await expect(read(files('a\rb\rc\r', 'A\rB\rC\r'))).rejects.toThrow(/text\.ja: its lines end with CR alone/);
  });

  it.each([
    [3, 2, /text\.ja has 3 lines but .*text\.en has 2 lines, so line 3 has no partner; give two files/],
    [1, 90_000, /text\.ja has 1 line but .*text\.en has 90000 lines, so line 2/],
    [90_000, 0, /text\.ja has 90000 lines but .*text\.en has 0 lines/],
    [0, 0, /text\.ja and .*text\.en are empty/],
  ])('refuses %d lines beside %d', async (source, target, message) => {
    await expect(read(files('a\n'.repeat(source), 'b\n'.repeat(target)))).rejects.toThrow(failure('input', message));
  });

  it('names the file and line of bytes that are not UTF-8', async () => {
    const paths = files('a\nb\n', Uint8Array.of(0x61, 0x0a, 0x61, 0xc1, 0x0a));
    await expect(read(paths)).rejects.toThrow(failure('input', /text\.en, line 2: .* not UTF-8/));
  });

  it.each(['source', 'target'])('names a missing %s, even beside an empty file', async (side) => {
    const paths = { ...files('', ''), [side]: 'no-such-file' };
    await expect(read(paths)).rejects.toThrow(failure('file', /no-such-file: it does not exist/));
  });
});

it.runIf(hasData())('reads the 50,000 pairs of tanaka', async () => {
  const paths = { source: dataFile('tanaka/train.ja.gz'), target: dataFile('tanaka/train.en.gz') };
  expect((await readParallel(paths)).length).toBe(50_000);
});
