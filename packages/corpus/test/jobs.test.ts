import { appendFileSync, linkSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { checkCorpus, cleanCorpus, readCorpus, splitCorpus } from '@honyaku/corpus';
import { dataFile, hasData } from '../../../tools/test-support.js';
import { failure } from '../../common/test/support.js';
import { corpusOf, pairsOf } from './support.js';

const beside = ({ file }, name) => join(dirname(file), name);
const rows = [
  ['猫です。', 'It is a cat.'],
  ['犬です。', ''],
  ['A bird.', '鳥です。'],
  ['猫です。', 'It is a cat.'],
  ['魚', 'A fish, or so they say.'],
  ['Untranslated.', 'Left as it was.'],
  ['2024', '2024'],
  ['=馬です。', '- "A horse."'],
];
const dirty = () => ({
  ...corpusOf(rows.map(([source, target], i) => ({ source, target, document: 'd', ...(i === 7 && { note: 'late' }) }))),
  languages: 'ja-en',
});

describe('checkCorpus', () => {
  it('finds each fault where it is, and the overlap', async () => {
    const dev = corpusOf([
      { source: '馬 で す 。', target: 'it is a horse .' },
      { source: '牛', target: '' },
      { source: '猫 で す 。', target: 'it is a cat .' },
    ]);
    const report = await checkCorpus(dirty(), { dev });
    const places = (findings) => Object.fromEntries(Object.entries(findings).map(([kind, { first }]) => [kind, first]));
    expect(places(report.problems)).toEqual({
      empty: [2],
      swapped: [3],
      duplicate: [4],
      ratio: [5],
      script: [6],
      identical: [7],
    });
    expect(places(report.overlap.dev)).toEqual({ source: [1, 3], target: [3], both: [3] });
    expect(report).toMatchObject({
      pairs: 8,
      documents: 1,
      lengths: { source: { min: 1, median: 4, max: 13 }, ratio: { max: 23 } },
    });
  });

  it.runIf(hasData())("finds the test lines of tanaka's English in its training set", async () => {
    const files = (part, gzip = '') => ({
      source: dataFile(`tanaka/${part}.ja${gzip}`),
      target: dataFile(`tanaka/${part}.en${gzip}`),
    });
    const { overlap } = await checkCorpus(files('train', '.gz'), { test: files('test') });
    // 60 are there exactly, and one with other punctuation.
    expect(overlap.test.target.count).toBe(61);
  });
});

describe('cleanCorpus', () => {
  it.each([['out.tsv.gz'], ['out.csv'], ['out.jsonl'], ['out.ja', 'out.en', 'out.ids']])(
    'writes %s',
    async (...names) => {
      const corpus = dirty();
      const out = names.map((name) => beside(corpus, name));
      const report = await cleanCorpus(corpus, { out, dropped: beside(corpus, 'dropped.csv') });
      expect(report).toMatchObject({ read: 8, kept: 2 });
      const [source, target, documents] = out;
      const kept = await readCorpus(target ? { source, target, documents } : { file: source });
      expect(pairsOf(kept)).toEqual([rows[0], rows[7]]);
      expect(kept.map(({ document }) => document)).toEqual(['d', 'd#gap8']);
      expect(kept[1].fields).toEqual(target ? undefined : { note: 'late' });
      const dropped = await readCorpus({ file: beside(corpus, 'dropped.csv') });
      expect(dropped.map(({ fields }) => `${fields.pair} ${fields.reason}`).join()).toBe(
        '2 empty,3 swapped,4 duplicate,5 ratio,6 script,7 identical',
      );
    },
  );

  it('replaces no input, by any name, and another file only if allowed', async () => {
    const corpus = dirty();
    const [link, other] = [beside(corpus, 'link.jsonl'), beside(corpus, 'other.tsv')];
    linkSync(corpus.file, link);
    writeFileSync(other, 'mine');
    await expect(cleanCorpus(corpus, { out: [link], overwrite: true })).rejects.toThrow(
      failure('file', /also an input/),
    );
    await expect(cleanCorpus(corpus, { out: [other] })).rejects.toThrow(failure('file', /it exists/));
    await expect(cleanCorpus(corpus, { out: [other, other], overwrite: true })).rejects.toThrow(/named twice/);
    await cleanCorpus(corpus, { out: [other], overwrite: true });
    expect(readFileSync(other, 'utf8')).toMatch(/^ja\ten\tdocument\tnote\n/);
  });

  it('leaves nothing behind when the input turns out to be malformed', async () => {
    const corpus = corpusOf(Array.from({ length: 20_000 }, (_, i) => ({ source: `a${i}`, target: `b${i}` })));
    appendFileSync(corpus.file, '{');
    await expect(cleanCorpus(corpus, { out: [beside(corpus, 'a'), beside(corpus, 'b.gz')] })).rejects.toThrow(
      /line 20001/,
    );
    expect(readdirSync(dirname(corpus.file))).toEqual(['corpus.jsonl']);
  });
});

describe('splitCorpus', () => {
  const documents = (sourceOf) =>
    corpusOf(
      Array.from({ length: 600 }, (_, i) => ({
        source: sourceOf(i),
        target: `t${i}`,
        document: `d${Math.floor(i / 6)}`,
      })),
    );

  async function split(corpus, options) {
    const report = await splitCorpus(corpus, { out: beside(corpus, 'parts'), overwrite: true, ...options });
    const parts = await Promise.all(report.parts.map(({ files }) => readCorpus({ file: files[0] })));
    expect(parts.map(({ length }) => length)).toEqual(report.parts.map(({ pairs }) => pairs));
    for (const keyOf of [(r) => r.source.toLowerCase(), (r) => r.target, (r) => r.document?.split('#')[0] ?? r]) {
      const sizes = parts.map((records) => new Set(records.map(keyOf)).size);
      expect(new Set(parts.flat().map(keyOf)).size).toBe(sizes.reduce((a, b) => a + b));
    }
    return { parts, sizes: parts.map(({ length }) => length), dropped: report.dropped };
  }

  it('keeps documents whole and copies together, by its seed', async () => {
    const corpus = documents((i) => (i % 12 === 0 ? `S${i + 7}` : `s${i}`));
    const first = await split(corpus, { dev: 60, test: 0.2 });
    expect([first.sizes, first.dropped]).toEqual([[420, 60, 120], 0]);
    expect(await split(corpus, { dev: 60, test: 0.2 })).toEqual(first);
    expect((await split(corpus, { dev: 60, test: 0.2, seed: 2 })).parts).not.toEqual(first.parts);
  });

  it('keeps the translations of one sentence together, and may make no test set', async () => {
    const corpus = corpusOf(Array.from({ length: 400 }, (_, i) => ({ source: `s${i}`, target: `t${i % 200}` })));
    expect((await split(corpus, { test: 0 })).sizes).toEqual([380, 20]);
    await expect(split(corpus, { dev: 400 })).rejects.toThrow(failure('option', /would leave none of 400/));
  });

  it('says when every document shares a phrase, and can then drop its copies', async () => {
    const corpus = documents((i) => (i % 6 === 3 ? 'yes' : `s${i}`));
    await expect(split(corpus, {})).rejects.toThrow(failure('input', /only 0 of 30 test pairs .* "dropShared"/));
    expect(await split(corpus, { dropShared: true })).toMatchObject({ sizes: [450, 25, 30], dropped: 95 });
  });
});

describe('writing', () => {
  const named = () => corpusOf(Array.from({ length: 20 }, (_, i) => ({ en: `cat ${i}`, ja: `猫${i}` })));

  it('keeps the languages that the file named, so that the output reads in either direction', async () => {
    const corpus = named();
    await cleanCorpus(corpus, { out: [beside(corpus, 'named.tsv')] });
    await splitCorpus(corpus, { out: beside(corpus, 'named') });
    for (const name of ['named.tsv', 'named/train.jsonl']) {
      const [{ source }] = await readCorpus({ file: beside(corpus, name), languages: 'ja-en' });
      expect(source).toMatch(/^猫/);
    }
  });

  it('leaves no part of an earlier split beside a new one', async () => {
    const corpus = named();
    const out = beside(corpus, 'twice');
    await splitCorpus(corpus, { out });
    await expect(splitCorpus(corpus, { out, test: 0, overwrite: true })).rejects.toThrow('not part of this split');
  });
});
