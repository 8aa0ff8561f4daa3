import * as fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { filesOf, holdOut, mixCorpora, readCorpus, rebaseCorpus } from '@honyaku/corpus';
import { wholeDocument } from '../src/select/gaps.js';
import { failure, scratchFile } from '../../common/test/support.js';
import { collect, corpusOf } from './support.js';

const numbered = (length, documentOf = () => undefined) =>
  Array.from({ length }, (_, i) => ({ source: `${i}`, target: `t${i}`, document: documentOf(i) }));
const sources = (records) => records.map(({ source }) => source);
const mix = async (...corpora) => collect(await mixCorpora(corpora));

/** Records are numbered by their source, so neighbours that share an id must have numbers in a row. */
function expectNoHiddenGap(records) {
  const crossings = records.filter((record, i) => {
    const before = records[i - 1];
    return record.document && record.document === before?.document && +record.source !== +before.source + 1;
  });
  expect(crossings).toEqual([]);
}

describe('a filter', () => {
  it.each([
    [{ minLength: 2 }, ['猫', 'cat']],
    [{ maxLength: 5 }, ['猫です', 'a cat.']],
    [{ maxRatio: 2 }, ['猫', 'cat']],
    [{ dropIdentical: true }, ['OK ', 'OK']],
    [{ minScript: 0.5 }, ['It is 猫', 'cat']],
    [{ dropDuplicates: true }, ['𠮷野家だー', 'Café']],
    [{}, ['猫', ' ']],
  ])('%j drops %j', async (filter, [source, target]) => {
    const kept = { source: '𠮷野家だー', target: 'Café' };
    expect(await readCorpus({ ...corpusOf([kept, { source, target }]), filter }, 'ja-en')).toEqual([kept]);
  });

  it('chooses by fields, and refuses a number that it cannot read', async () => {
    const corpus = corpusOf(
      numbered(5).map((record, i) => ({ ...record, score: `0.${i}`, kind: i === 3 ? 'a,b' : 'a' })),
    );
    const withFields = (fields) => readCorpus({ ...corpus, filter: { fields } });
    expect(sources(await withFields({ score: { min: 0.2 }, kind: ['a', 'c'] }))).toEqual(['2', '4']);
    await expect(withFields({ kind: { max: 1 } })).rejects.toThrow(/"kind" holds "a", which is no number/);
    await expect(withFields({ scroe: { min: 0 } })).rejects.toThrow(failure('input', /drops every pair \(field\)/));
  });

  it('excludes sentences that differ only in tokenising, case or width', async () => {
    const dev = corpusOf([{ source: 'ｶﾞｽ で す 。', target: "it 's gas ." }]);
    const corpus = corpusOf([
      { source: 'ガスです！', target: 'x' },
      { source: 'y', target: "It's gas." },
      { source: 'カスです。', target: 'z' },
    ]);
    expect(sources(await readCorpus({ ...corpus, filter: { exclude: [dev] } }))).toEqual(['カスです。']);
  });

  it('tells 100,000 different pairs from their copies', async () => {
    const records = numbered(100_000);
    expect(await readCorpus({ ...corpusOf([...records, ...records]), filter: { dropDuplicates: true } })).toHaveLength(
      100_000,
    );
  });
});

describe('a sample', () => {
  it('has the exact size, follows its seed, and lies within a larger one', async () => {
    const corpus = corpusOf(numbered(1000));
    const [small, again, large, other, all] = await Promise.all(
      [{ sample: 100 }, { sample: 0.1 }, { sample: 300 }, { sample: 100, seed: 2 }, { sample: 5000 }].map(
        async (options) => sources(await readCorpus({ ...corpus, ...options })),
      ),
    );
    expect([small.length, large.length, all.length]).toEqual([100, 300, 1000]);
    expect(again).toEqual(small);
    expect(other).not.toEqual(small);
    expect(large).toEqual(expect.arrayContaining(small));
    expect(small.filter((number) => number < 500).length).toSatisfy((count) => count > 30 && count < 70);
  });

  it('takes whole documents, and cuts short only one', async () => {
    const records = await readCorpus({ ...corpusOf(numbered(1000, (i) => `d${Math.floor(i / 10)}`)), sample: 95 });
    const sizes = [...new Set(records.map(({ document }) => document))].map(
      (id) => records.filter(({ document }) => document === id).length,
    );
    expect(sizes.sort()).toEqual([...Array(9).fill(10), 5]);
  });
});

describe('a mixture', () => {
  it('repeats a corpus by its weight, and gives it its name and fields', async () => {
    const records = await mix(
      { ...corpusOf(numbered(10)), weight: 2.5, name: 'news', fields: { clean: true } },
      { ...corpusOf(numbered(10)), weight: 0.3 },
    );
    expect(records.map(({ repeated }) => +!!repeated).join('')).toBe(`${'0'.repeat(10)}${'1'.repeat(15)}000`);
    expect([records[24].fields, records[25].fields]).toEqual([{ corpus: 'news', clean: true }, undefined]);
    await expect(readCorpus({ ...corpusOf(numbered(3)), weight: 2 })).rejects.toThrow(/"weight" is for training/);
  });

  it('follows the direction of its first corpus if no languages are given', async () => {
    const unit = '<tu><tuv xml:lang="en-US"><seg>cat</seg></tuv><tuv xml:lang="ja-JP"><seg>猫</seg></tuv></tu>';
    const [memory, table] = [{ file: scratchFile('a.tmx', `<tmx>${unit}</tmx>`) }, corpusOf([{ ja: '犬', en: 'dog' }])];
    expect(sources(await mix(memory, table))).toEqual(['cat', 'dog']);
    expect(sources(await mix(table, memory))).toEqual(['犬', '猫']);
  });

  it('gives no two corpora or copies the same document id', async () => {
    const corpus = corpusOf(numbered(2, () => 'same'));
    const ids = (await mix({ ...corpus, weight: 2 }, corpus)).map(({ document }) => document);
    expect(ids).toEqual(['1.1:same', '1.1:same', '1.2:same', '1.2:same', '2.1:same', '2.1:same']);
  });

  it('never hides a gap, whatever is filtered, sampled, weighted or held out', async () => {
    const row = fc.record({ document: fc.constantFrom('a', 'a', 'a', 'b', 'a#gap3', undefined), good: fc.boolean() });
    const choices = fc.record({
      weight: fc.constantFrom(0.5, 1, 2.3),
      sample: fc.constantFrom(undefined, 0.6),
      seed: fc.nat(),
    });
    const property = fc.property(fc.array(row, { minLength: 20 }), choices, async (rows, options) => {
      const given = numbered(rows.length + 10).map((record, i) => ({ ...record, good: true, ...rows[i] }));
      const corpus = { ...corpusOf(given), filter: { fields: { good: true } }, ...options };
      const mixture = await mixCorpora([corpus, corpus]);
      const records = await collect(mixture);
      expect(await collect(mixture)).toEqual(records);
      [records, ...Object.values(holdOut(records, { size: 5, seed: 1 }))].forEach(expectNoHiddenGap);
    });
    await fc.assert(property, { seed: 1, numRuns: 50 });
  });
});

it("lists and rebases a corpus's files, and leaves its columns alone", () => {
  const corpus = { file: 'a.tsv', columns: { source: 'ja' }, filter: { exclude: [{ source: 'b', target: '/c' }] } };
  const rebased = rebaseCorpus(corpus, 'work');
  expect([filesOf(rebased), rebased.columns]).toEqual([['work/a.tsv', 'work/b', '/c'], { source: 'ja' }]);
});

it("takes ids that end in a number after # for the user's own", () => {
  expect(['chat#1', 'chat#2#gap7', 'chat#gap3#gap9'].map(wholeDocument)).toEqual(['chat#1', 'chat#2', 'chat']);
});
