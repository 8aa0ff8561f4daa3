import {
  appendFileSync,
  copyFileSync,
  mkdtempSync,
  readdirSync,
  readFileSync,
  rmSync,
  truncateSync,
  writeFileSync,
} from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { gzipSync } from 'node:zlib';
import { generateDialogues } from '@honyaku/corpus';
import { afterAll, beforeAll, describe, expect, it } from 'vitest';
import { askOracle, hasFastText, systemPython } from '../../../tools/test-support.js';
import { cosine, openVectors, trainVectors } from '../src/index.js';

const folder = mkdtempSync(join(tmpdir(), 'honyaku-vectors-'));
afterAll(() => rmSync(folder, { recursive: true }));
const at = (name) => join(folder, name);
const write = (name, content) => (writeFileSync(at(name), content), at(name));
const lines = generateDialogues({ dialogues: 60, seed: 1 }).flatMap(({ source, target }) => [source, target]);

describe('a .bin', () => {
  const progress = [];
  beforeAll(() =>
    trainVectors(lines, at('ours.bin'), {
      dimensions: 12,
      epochs: 2,
      threads: 1,
      onProgress: (done) => progress.push(done),
    }),
  );

  it.runIf(hasFastText())("gives the fasttext package's vectors, for words seen and unseen", () => {
    const words = [
      'the',
      'The',
      'I',
      'は',
      'を',
      'ます',
      '</s>',
      'unseen',
      '未知語',
      'a',
      'é',
      '😀x',
      'x'.repeat(80),
      '',
    ];
    const models = [
      { path: at('ours.bin') },
      { path: at('theirs.bin'), settings: { dim: 7, epoch: 1, bucket: 997 } },
      { path: at('cbow.bin'), settings: { model: 'cbow', dim: 5, epoch: 1, bucket: 500, minn: 1, maxn: 2 } },
      { path: at('whole.bin'), settings: { dim: 5, epoch: 1, maxn: 0 } },
      { path: at('small.ftz'), settings: { dim: 4, epoch: 1, bucket: 300, wordNgrams: 2 }, quantize: true },
    ];
    const text = write('text', lines.map((line) => `__label__a ${line}\n`).join(''));
    const answers = askOracle('fasttext_vectors.py', { text, words, models }, systemPython);
    // Japanese was split into words, and letter case was kept.
    expect(answers[0].known).toEqual(expect.arrayContaining(['は', 'を', 'I', '.']));
    models.slice(0, -1).forEach(({ path }, m) => {
      const vectors = openVectors(path);
      words.forEach((word, w) => {
        const ours = vectors.vector(word) ?? new Float32Array(vectors.dimensions);
        expect([...ours], `${path} ${word}`).toEqual(answers[m].vectors[w].map((value) => expect.closeTo(value, 8)));
      });
      vectors.close();
    });
    expect(() => openVectors(at('small.ftz'))).toThrow(/quantised/);
  });

  it('reports progress, and leaves nothing else behind', () => {
    expect(progress.at(-1)).toBe(1);
    expect(readdirSync(folder).filter((name) => name.startsWith('ours'))).toEqual(['ours.bin']);
  });

  it('opens a file of 7 GB, whose rows lie past 2³² bytes', () => {
    const [dimensions, buckets] = [900, 2e6];
    const header = Buffer.from(readFileSync(at('ours.bin')).subarray(0, 92));
    for (const [offset, value] of Object.entries({ 8: dimensions, 40: buckets, 44: 3, 48: 6, 64: 1, 68: 1 }))
      header.writeInt32LE(value, Number(offset));
    const sizes = Buffer.from(BigInt64Array.of(BigInt(1 + buckets), BigInt(dimensions)).buffer);
    const path = write('large.bin', Buffer.concat([header, Buffer.from('</s>'), Buffer.alloc(11), sizes]));
    appendFileSync(path, new Float32Array(dimensions).fill(2));
    // The rest is a hole, which takes no room on the disk.
    truncateSync(path, 200 + 4 * dimensions * (1 + buckets));
    const vectors = openVectors(path);
    expect(vectors.vector('</s>')).toEqual(new Float32Array(dimensions).fill(2));
    expect(vectors.vector('internationalisation')).toEqual(new Float32Array(dimensions));
  });

  it.each([20, 100, 5000])('refuses one cut to %i bytes', (bytes) => {
    copyFileSync(at('ours.bin'), at('cut.bin'));
    truncateSync(at('cut.bin'), bytes);
    expect(() => openVectors(at('cut.bin'))).toThrow(/cut.bin is a damaged or incomplete/);
  });

  it('explains too little text, and keeps the earlier file', async () => {
    const path = write('kept.bin', 'earlier');
    await expect(trainVectors(['', ' '], path)).rejects.toThrow(/no text/);
    await expect(trainVectors(['a few words'], path)).rejects.toThrow(/No word occurs 5 times/);
    await expect(trainVectors(lines, path, { epochs: 0 })).rejects.toMatchObject({ name: 'HonyakuError' });
    await expect(trainVectors(lines, path, { signal: AbortSignal.abort() })).rejects.toThrow(/abort/);
    expect(readFileSync(path, 'utf8')).toBe('earlier');
    expect(readdirSync(folder).filter((name) => name.startsWith('kept'))).toEqual(['kept.bin']);
  });
});

describe('a .vec', () => {
  const clean = '4 2\ncat 1 0 \n猫 0.5 -2e-1 \n\u3000 3 4 \ncats 0 1 \n';

  it.each(
    Object.entries({
      clean,
      'with a byte order mark and CRLF': `\uFEFF${clean.replaceAll('\n', '\r\n')}`,
      'with no header': clean.slice(4),
      'with tabs': clean.replaceAll(' ', '\t'),
      'with blank lines': `\n${clean.replaceAll('\n', '\n \n')}`,
      'with no last line end': clean.trimEnd(),
      'with indented lines': clean.replaceAll('\n', '\n '),
    }),
  )('is read %s', (_, text) => {
    const vectors = openVectors(write('words.vec', text));
    const found = ['cat', '猫', '\u3000', 'cats', 'ca', '4'].map((word) => vectors.vector(word));
    expect(found).toEqual(
      [[1, 0], [0.5, -0.2], [3, 4], [0, 1], undefined, undefined].map((v) => v && Float32Array.from(v)),
    );
    vectors.close();
  });

  it('tells apart words with one hash, across many blocks', () => {
    const many = Array.from({ length: 80_000 }, (_, n) => `word${n} ${n} 1.000000000000\n`).join('');
    const vectors = openVectors(write('many.vec', `costarring 1 2\n${many}liquid 3 4\ndeclinate 5 6\n`));
    expect(['costarring', 'liquid', 'word79999', 'macallums'].map((word) => vectors.vector(word)?.[0])).toEqual([
      1,
      3,
      79_999,
      undefined,
    ]);
  });

  it.each([
    [clean.slice(0, -10), /has 3 lines of vectors, and its first line promises 4/],
    [clean.slice(0, -3), /no word and 2 numbers as its entry 4/],
    ['Some other text\nof two lines\n', /no word and 2 numbers as its entry 1/],
    [clean.replaceAll('\n', '\r'), /CR alone/],
    ['', /holds no vectors/],
    [gzipSync(clean), /compressed/],
  ])('refuses a wrong file, %#', (content, message) =>
    expect(() => openVectors(write('wrong.vec', content))).toThrow(message),
  );

  it('names a missing file or a folder', () => {
    expect(() => openVectors(at('absent.vec'))).toThrow(/absent.vec: it does not exist/);
    expect(() => openVectors(folder)).toThrow(/it is a folder/);
  });
});

it('has a cosine of 0 with a missing or zero vector', () => {
  const [a, b] = [Float32Array.of(3, 4), Float32Array.of(4, 3)];
  expect([cosine(a, b), cosine(a, undefined), cosine(a, new Float32Array(2))]).toEqual([0.96, 0, 0]);
});
