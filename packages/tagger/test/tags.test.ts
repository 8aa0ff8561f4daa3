import { execFileSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { generateDialogues } from '@honyaku/corpus';
import { describe, expect, test } from 'vitest';
import { findNoisy, learnTags, TagSet, textTagger } from '../src/index.js';

const pair = (tags, fields = {}) => ({ source: '猫', target: 'cat', fields: { ...fields, tags } });
/** The four corpora of Mino et al. */
const corpora = [
  ['CE', 'CE', 'human', 'NS', 'CE', 'no'],
  ['AA', 'AA', 'human', 'NS', 'NS', 'yes'],
  ['BT-CE', 'CE', 'BT', 'CE', 'NS', 'no'],
  ['BT-AA', 'AA', 'BT', 'NS', 'NS', 'yes'],
].map(([corpus, style, origin, source, target, noise]) => pair({ style, origin, source, target, noise }, { corpus }));
const prefixes = async (options, records = corpora) => {
  const tagSet = await learnTags(records, options);
  return records.map((record) => tagSet.prefix(tagSet.resolve(record)));
};

describe("the paper's schemes", () => {
  test.each([
    [{ facets: ['style'] }, '<style=CE>|<style=AA>|<style=CE>|<style=AA>'],
    [{ facets: ['corpus'] }, '<corpus=CE>|<corpus=AA>|<corpus=BT-CE>|<corpus=BT-AA>'],
    [
      { facets: ['origin', 'style'], unmarked: { origin: 'human' } },
      '<style=CE>|<style=AA>|<origin=BT>,<style=CE>|<origin=BT>,<style=AA>',
    ],
  ])('%j', async (options, expected) => expect((await prefixes(options)).join('|')).toBe(expected));

  test('four facets, in the order listed', async () => {
    const [, , backTranslated] = await prefixes({ facets: ['source', 'target', 'origin', 'noise'] });
    expect(backTranslated).toEqual(['<source=CE>', '<target=NS>', '<origin=BT>', '<noise=no>']);
  });

  test.each([2, 3, 4, 5])('every division of %i corpora, once', async (count) => {
    const rows = await prefixes(
      { facets: ['corpus'], divisions: true },
      Array.from({ length: count }, (_, corpus) => pair({ corpus })),
    );
    const apartFromFirst = rows[0].map((token, place) => rows.map((row) => Number(row[place] !== token)).join(''));
    expect(new Set(apartFromFirst).size).toBe(2 ** (count - 1) - 1);
    expect(rows[0]).toHaveLength(2 ** (count - 1) - 1);
    expect(apartFromFirst).not.toContain('0'.repeat(count));
  });
});

test('with no facets listed, they are those of the tags, or else the name', async () => {
  expect((await learnTags(corpora)).names).toEqual(['style', 'origin', 'source', 'target', 'noise']);
  expect((await learnTags([pair({}, { corpus: 'a', score: 1 })])).names).toEqual(['corpus']);
});

test("a request's tags win over its fields, and those over the defaults", async () => {
  const tagSet = TagSet.parse(
    (await learnTags(corpora, { facets: ['origin', 'style'], defaults: { style: 'AA' } })).serialize(),
  );
  expect(tagSet.resolve({})).toEqual({ origin: 'human', style: 'AA' });
  expect(tagSet.resolve({ fields: { origin: 'BT', style: 'AA' }, tags: { style: 'CE' } })).toEqual({
    origin: 'BT',
    style: 'CE',
  });
  expect(tagSet.resolve({ fields: { style: 'web' } })).toEqual(tagSet.resolve({}));
  expect(() => tagSet.resolve(pair({ style: 'web' }))).toThrow('style=web');
  expect(() => tagSet.resolve({ tags: { style: 'web' } })).toThrow('has the tag style=web; use one of: CE, AA.');
  expect(() => tagSet.resolve({ tags: { genre: 'CE' } })).toThrow('no facet "genre"; use one of: origin, style.');
  const four = await learnTags(corpora);
  expect([four.wasSeen(four.resolve({})), four.wasSeen(four.resolve({ tags: { noise: 'yes' } }))]).toEqual([
    true,
    false,
  ]);
});

test.each([
  [[pair({})], {}, /nothing to tag/],
  [[...corpora, pair({}, { corpus: 'new' })], {}, /"猫" of the corpus "new" has no value for the facet "style"/],
  [corpora, { facets: ['constructor'] }, /no value for the facet "constructor"/],
  [corpora, { defaults: { style: 'web' } }, /use one of: CE, AA/],
  [corpora, { unmarked: { genre: 'CE' } }, /no facet "genre"/],
  [[pair({ 'two words': 'a' })], {}, /holds no space/],
  [[pair({}, { topic: ['a'] })], { facets: ['topic'] }, /a list or an object/],
  [[...'abcdef'].map((corpus) => pair({ corpus })), { divisions: true }, /divide at most 5 values/],
  [Array.from({ length: 10_001 }, (_, id) => pair({ id })), {}, /more than 10000 combinations/],
])('mistake %#', (records, options, message) => expect(learnTags(records, options)).rejects.toThrow(message));

test('fine-tuning keeps the values, and takes pairs with no tags to be of the default', async () => {
  const earlier = await learnTags(corpora, { facets: ['style'] });
  const tagSet = await learnTags([pair({ style: 'law' }), pair({})], {}, earlier);
  expect(tagSet.tokens).toEqual([...earlier.tokens, '<style=law>']);
  expect([tagSet.resolve({}), tagSet.resolve(pair({}), tagSet.stored.assumed)]).toEqual([
    { style: 'law' },
    { style: 'CE' },
  ]);
});

test('as text, a tag is one word, and a source that spells one does not get it', async () => {
  const tagged = textTagger(await learnTags([pair({ style: 'small talk' }), pair({ style: 'news' })]));
  expect(tagged({ source: 'a <style=news> <b>' })).toBe('<style=small%20talk> a < style=news> <b>');
  expect(tagged({ source: '' })).toBe('');
});

test('pairs with the wrong translation are found noisy', async () => {
  const right = generateDialogues({ dialogues: 200, seed: 1 });
  const isWrong = (index) => index % 5 === 0;
  const records = right.map((record, i) => (isWrong(i) ? { ...record, target: right.at(i - 300).target } : record));
  const noisy = await findNoisy(records, 0.2);
  expect(noisy.filter(Boolean).length / records.length).toBeCloseTo(0.2, 1);
  expect(noisy.filter((found, i) => found && isWrong(i)).length / noisy.filter(Boolean).length).toBeGreaterThan(0.85);
});

test('the package loads no tensor library', () => {
  const entry = new URL('../dist/index.js', import.meta.url);
  expect(readFileSync(entry, 'utf8')).not.toMatch(/from "@honyaku\/(core-transformer|engine)/);
  const script = `import { createRequire } from 'node:module'; await import('${entry}');
    console.log(Object.keys(createRequire('${entry}').cache).filter((path) => /tensorflow|onnx/.test(path)).length);`;
  expect(execFileSync(process.execPath, ['--input-type=module', '-e', script], { encoding: 'utf8' })).toBe('0\n');
});

test('back-translation leaves named corpora their own tags', async () => {
  const records = [
    pair({ origin: 'human' }, { corpus: 'news' }),
    pair({ origin: 'back-translated' }, { corpus: 'more' }),
  ];
  expect((await learnTags(records)).names).toEqual(['origin', 'corpus']);
});
