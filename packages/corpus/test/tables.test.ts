import { gzipSync } from 'node:zlib';
import * as fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { csvRow, readCorpus } from '@honyaku/corpus';
import { dataFile, hasData } from '../../../tools/test-support.js';
import { failure, scratchFile } from '../../common/test/support.js';
import { pairsOf, readAs } from './support.js';

const pairs = [
  ['猫', 'a cat'],
  ['犬', 'a dog'],
];
const languages = 'ja-en';

describe('the same pairs come from a table', () => {
  it.each([
    ['with no header', 'a.tsv', '猫\ta cat\n犬\ta dog\n', {}],
    ['with a BOM, CRLF and empty rows', 'a.tsv', '\uFEFF\r\n猫\ta cat\r\n\t\r\n犬\ta dog', {}],
    ['in gzip', 'a.TSV.GZ', gzipSync('猫\ta cat\n犬\ta dog\n'), {}],
    ['with the usual headings', 'a.tsv', 'Target\tSOURCE\na cat\t猫\na dog\t犬\n', {}],
    ['headed by languages', 'a.tsv', 'id\tja\ten\n1\t猫\ta cat\n2\t犬\ta dog\n', {}],
    ['in the other direction', 'a.tsv', 'en-US\tja_JP\na cat\t猫\na dog\t犬\n', { languages }],
    ['headed by names of languages', 'a.tsv', 'English\t日本語\tde\na cat\t猫\tx\na dog\t犬\ty\n', { languages }],
    ['under a title', 'a.csv', 'Pets, 2024\n\nja,en\n猫,a cat\n犬,a dog\n', { languages }],
    ['with named columns', 'a.csv', 'B, A \na cat,猫\na dog,犬\n', { columns: { source: 'a', target: 'b' } }],
    [
      'with numbered columns and a header',
      'a.tsv',
      'en\tja\na cat\t猫\na dog\t犬\n',
      { columns: { source: 2, target: 1 } },
    ],
    ['with unknown headings', 'a.tsv', 'left\tright\n猫\ta cat\n犬\ta dog\n', { header: true }],
    ['of two joined files', 'a.tsv', 'ja\ten\n猫\ta cat\nja\ten\n犬\ta dog\n', {}],
    ['with semicolons', 'a.csv', '"猫";"a cat"\n"犬";"a dog"\n', {}],
    ['that declares its separator', 'a.csv', 'sep=|\n猫|a cat\n犬|a dog\n', {}],
    ['with trailing separators', 'a.csv', 'ja,en,\n猫,a cat,\n犬,a dog,,\n', {}],
    ['with a line break in a cell', 'a.csv', '猫,"a\r\ncat"\r\n犬,a dog\r\n', {}],
    ['in UTF-16', 'a.txt', Buffer.from('\uFEFF猫\ta cat\r\n犬\ta dog\r\n', 'utf16le'), { encoding: 'utf-16le' }],
    ['in Shift_JIS', 'a.csv', Buffer.from('\x94\x4c,a cat\n\x8c\xa2,a dog\n', 'latin1'), { encoding: 'shift_jis' }],
  ])('%s', async (_, name, content, options) => {
    expect(pairsOf(await readAs(name, content, options))).toEqual(pairs);
  });
});

it('takes a quote in TSV for text, and a glossary of language names for pairs', async () => {
  expect(pairsOf(await readAs('a.tsv', '"猫\t"a\n犬"\tb"\n'))).toEqual([
    ['"猫', '"a'],
    ['犬"', 'b"'],
  ]);
  expect(await readAs('a.tsv', '英語\tEnglish\n日本語\tJapanese\n', { languages })).toHaveLength(2);
});

it('loses no pair above a row that looks like a header', async () => {
  expect(await readAs('a.tsv', 'a\tb\nc\td\ne\tf\nde\ten\n')).toHaveLength(4);
});

it("reads ASPEC's layout, and the further columns of a header", async () => {
  const columns = { score: 1, document: 2, source: 4, target: 5 };
  expect(await readAs('train-1.txt', '0.9 ||| G-1 ||| 0 ||| 猫 ||| a | cat\n', { separator: '|||', columns })).toEqual([
    { source: '猫', target: 'a | cat', document: 'G-1', fields: { score: '0.9' } },
  ]);
  expect(await readAs('a.tsv', 'doc_id\tstyle\tja\ten\n7\tnews\t猫\tcat\n\t\t犬\t\n')).toEqual([
    { source: '猫', target: 'cat', document: '7', fields: { style: 'news' } },
    { source: '犬', target: '' },
  ]);
});

it.each([
  ['a.tsv', 'a\tb\n\nc\n', {}, /a\.tsv, line 3: it has no column 2/],
  ['a.tsv', 'ja\ten\na\tb\nc\td\te\n', {}, /line 3: it has 3 columns where line 1 has 2/],
  ['a.tsv', 'a\tb\tc\n', {}, /line 1: cannot find a source and a target among "a", "b", "c"/],
  ['a.tsv', 'de\tfr\na\tb\n', { languages }, /cannot find ja-en among "de", "fr"/],
  ['a.tsv', 'ja\ten\na\tb\n', { columns: { document: 'url' } }, /cannot find the columns url/],
  ['a.txt', 'a ||| b\n', {}, /line 1: it has one column; give the "separator"/],
  ['a.tsv', '"ja"\t"en"\n"a"\t"b"\n', {}, /quoted as in CSV/],
  ['a.tsv', 'a\tb\nc\t"say ""hi"""\n', {}, /line 2: a cell is quoted as a spreadsheet would/],
  ['a.tsv', 'ja\ten\ta\tb\nja\ten\tc\td\n', {}, /cannot find a source and a target/],
  ['a.tsv', '\n', {}, /a\.tsv is empty/],
  ['a.tsv', 'ja\ten\n', {}, /a\.tsv holds no pairs/],
  ['a.csv', 'a,"b\r\nb"\r\nc,"d\ne,f\n', {}, /a\.csv, line 3: a quote is never closed/],
  ['a.csv', 'a,b\nc,5" disk\n', {}, /line 2: a quote stands inside a cell/],
  ['a.csv', 'a;b, c\n', {}, /may be parted by "," or ";"/],
  ['a.csv', Buffer.from('a,b\n\x94\x4c,c\n', 'latin1'), {}, /line 2: these bytes are not UTF-8; give its "encoding"/],
  [
    'a.csv',
    Buffer.from('a,b\nc,d\n\x94,\n', 'latin1'),
    { encoding: 'shift_jis' },
    /line 3: these bytes are not SHIFT_JIS/,
  ],
])('refuses %s holding %j', async (name, content, options, message) => {
  await expect(readAs(name, content, options)).rejects.toThrow(failure('input', message));
});

it.each([
  [{ file: 'a.tsv', encoding: 'klingon' }, /encoding: unknown encoding/],
  [{ file: 'a.tsv', source: 'a' }, /source: it is for parallel files/],
  [{ file: 'a.tsv', sample: 1 }, /sample: give a share below 1/],
])('refuses the options %j', async (corpus, message) => {
  await expect(readCorpus(corpus)).rejects.toThrow(failure('option', message));
});

it('refuses an option that the format has no use for', async () => {
  await expect(readAs('a.jsonl', '{}', { separator: ',' })).rejects.toThrow(/"separator" does not apply to JSONL/);
});

it('reads document ids beside parallel files, and wants one for each line', async () => {
  const files = { source: scratchFile('a.ja', 'a\nb\n'), target: scratchFile('a.en', 'A\nB\n') };
  const withIds = (ids) => readCorpus({ ...files, documents: scratchFile('a.ids', ids) });
  expect((await withIds('x\r\ny\r\n\r\n')).map(({ document }) => document)).toEqual(['x', 'y']);
  await expect(withIds('x\n')).rejects.toThrow(failure('input', /a\.ids has 1 line; give one document id/));
  await expect(withIds('x\ny\nz\n')).rejects.toThrow(/a\.ids has 3 lines/);
});

describe('csvRow', () => {
  it('keeps formulas as text, and numbers as numbers', () => {
    expect(csvRow(['=1+1', '@a', '-b', '\t+c', 'a;=1', 'say "hi"', -1.5, undefined])).toBe(
      `'=1+1,'@a,'-b,"'\t+c","a;=1","say ""hi""",-1.5,`,
    );
  });

  it('writes what the reader gives back', async () => {
    const text = fc.string({ unit: fc.constantFrom(...`a猫=-'",; \t`) }).map((text) => text.trim());
    const rows = (await fc.sample(fc.tuple(text, text), { seed: 1, numRuns: 5000 })).filter((row) => row.join(''));
    expect(pairsOf(await readAs('a.csv', [['ja', 'en'], ...rows].map(csvRow).join('\n')))).toEqual(rows);
  });
});

it.runIf(hasData())("reads kyoto's dev set with its documents", async () => {
  const records = await readCorpus({ file: dataFile('kyoto/dev.tsv.gz') }, 'en-ja');
  expect(records).toHaveLength(1155);
  expect(records[1]).toMatchObject({ target: '阿野法橋全成とも。', document: 'BDS00106', fields: { category: 'BDS' } });
});

it('asks whether a row of headings below full rows is a header', async () => {
  const table = '猫\tcat\n原文\tTranslation\n犬\tdog\n';
  await expect(readAs('glossary.tsv', table)).rejects.toThrow('set "header"');
  expect(await readAs('glossary.tsv', table, { header: false })).toHaveLength(3);
  expect(await readAs('glossary.tsv', table, { header: true })).toHaveLength(1);
});
