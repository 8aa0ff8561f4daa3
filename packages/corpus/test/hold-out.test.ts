import * as fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { generateDialogues, holdOut, type ParallelRecord } from '@honyaku/corpus';
import { failure } from '../../common/test/support.js';

const corpus = (length: number, fields: (i: number) => Partial<ParallelRecord> = () => ({})) =>
  Array.from({ length }, (_, i) => ({ source: `s${i}`, target: `t${i}`, ...fields(i) }));

function onBothSides({ train, dev }: ReturnType<typeof holdOut>, key: 'source' | 'document') {
  const inTrain = new Set(train.map((record) => record[key]));
  return dev.filter((record) => inTrain.has(record[key]));
}

describe('holdOut', () => {
  it('splits any corpus in order, with no shared source and at least half left to train on', async () => {
    const record = fc.record({
      source: fc.nat(25).map(String),
      document: fc.option(fc.nat(20).map(String), { nil: undefined }),
    });
    const corpora = fc.array(record, { maxLength: 60, size: 'max' });
    const property = fc.property(corpora, fc.integer({ min: 1, max: 40 }), fc.nat(), (given, size, seed) => {
      const records = given.map((record, index) => ({ ...record, target: `${index}` }));
      fc.pre(new Set(records.map(({ source }) => source)).size > 1);
      const split = holdOut(records, { size, seed });
      const [train, dev] = [split.train, split.dev].map((side) => side.map(({ target }) => Number(target)));
      const ascending = (indices: number[]) => indices.toSorted((a, b) => a - b);
      expect(ascending([...train, ...dev])).toEqual([...records.keys()]);
      expect([train, dev]).toEqual([ascending(train), ascending(dev)]);
      expect(dev.length).toBeGreaterThan(0);
      expect(train.length).toBeGreaterThanOrEqual(dev.length);
      expect(onBothSides(split, 'source')).toEqual([]);
    });
    await fc.assert(property, { seed: 1, numRuns: 500 });
  });

  it('takes exactly the size from distinct sentences, by the seed', () => {
    const dev = (seed: number) => holdOut(corpus(1000), { size: 50, seed }).dev;
    expect(dev(1)).toHaveLength(50);
    expect(dev(1)).toEqual(dev(1));
    expect(dev(1)).not.toEqual(dev(2));
  });

  it('keeps documents whole', () => {
    const split = holdOut(generateDialogues({ dialogues: 500, seed: 1 }), { size: 200, seed: 1 });
    expect(Math.abs(split.dev.length - 200)).toBeLessThan(4);
    expect([...onBothSides(split, 'document'), ...onBothSides(split, 'source')]).toEqual([]);
  });

  it.each<[string, (i: number) => Partial<ParallelRecord>]>([
    ['there is one document', () => ({ document: 'all' })],
    ['every document is far too large', (i) => ({ document: `${Math.floor(i / 250)}` })],
    ['every document has the same line', (i) => ({ document: `${i >> 3}`, source: i % 8 ? `s${i}` : 'はい。' })],
  ])('splits by sentence when %s', (_, fields) => {
    const split = holdOut(corpus(1000, fields), { size: 50, seed: 1 });
    expect(split.dev).toHaveLength(50);
    expect(onBothSides(split, 'source')).toEqual([]);
  });

  it('does not fill the dev set with one repeated line', () => {
    const records = corpus(200, (i) => (i < 60 ? { source: 'はい。' } : {}));
    for (let seed = 0; seed < 20; seed++) {
      expect(new Set(holdOut(records, { size: 70, seed }).dev.map(({ source }) => source)).size).toBe(70);
    }
  });

  it.each([0, 1, 9])('refuses %d copies of one sentence', (length) => {
    const records = corpus(length, () => ({ source: 'same' }));
    expect(() => holdOut(records, { size: 1, seed: 1 })).toThrow(failure('input', /add more data, or give a dev set/));
  });

  it.each([0, -1, 0.1, NaN])('refuses the size %d', (size) => {
    expect(() => holdOut(corpus(10), { size, seed: 1 })).toThrow(failure('option', /give a whole number/));
  });
});
