import { readdirSync, readFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { readLines } from '@honyaku/common/lines';
import { loadSegmenterSync, type Word } from '@honyaku/segment';
import * as fc from 'fast-check';
import { describe, expect, it, vi } from 'vitest';
import { askOracle, dataFile, hasData, hasPython } from '../../../tools/test-support.js';

const segmenter = loadSegmenterSync();
const withPython = hasPython();

const fragments = [
  ...'私は の 東京 都 に 行っ た ない すもも も 一 二 十 万 〇 々 令和 鬱 𠮷 ァ ー コンピュータ ヴ ｶﾞ ・ ゝ'.split(' '),
  ...'a Z é Ð ß Ω я 1 ９ ² Ａ . , ! 。 、 「 ） 〜 ～ − … ① ㈱ 😀 👨‍👩‍👧 한 ก'.split(' '),
  ...[' ', '  ', '\t', '\n', '\v', '\r', '\u3000', '\u00a0', '\u0085', '\ufeff', '\u001c', '\u2028'],
];
const piece = fc
  .tuple(fc.constantFrom(...fragments), fc.constantFrom(1, 1, 1, 1, 1, 1, 2, 3, 24, 25, 26, 27))
  .map(([fragment, times]) => fragment.repeat(times));
const awkwardText = fc.string({ unit: piece, maxLength: 10 });

function describeWord({ surface, partOfSpeech, conjugation, known }: Word) {
  const features = [...partOfSpeech, ...(conjugation ? [conjugation.type, conjugation.form] : [])];
  return `${surface}\t${features.join(',')}\t${known ? 'known' : 'guessed'}`;
}

function expectSameAsMecab(lines: string[]) {
  const expected = askOracle<string[][]>('mecab_words.py', lines);
  lines.forEach((line, i) => {
    const actual = segmenter.words(line).map(describeWord);
    if (actual.join('\n') !== expected[i].join('\n')) expect(actual, JSON.stringify(line)).toEqual(expected[i]);
  });
  expect(expected).toHaveLength(lines.length);
}

describe('Japanese words', () => {
  it('gives parts of speech, conjugation and offsets', () => {
    expect(segmenter.words('😀 東京へ行った')).toEqual([
      { surface: '😀', start: 0, end: 2, known: false, partOfSpeech: ['記号', '一般'] },
      { surface: '東京', start: 3, end: 5, known: true, partOfSpeech: ['名詞', '固有名詞', '地域', '一般'] },
      { surface: 'へ', start: 5, end: 6, known: true, partOfSpeech: ['助詞', '格助詞', '一般'] },
      {
        surface: '行っ',
        start: 6,
        end: 8,
        known: true,
        partOfSpeech: ['動詞', '自立'],
        conjugation: { type: '五段・カ行促音便', form: '連用タ接続' },
      },
      {
        surface: 'た',
        start: 8,
        end: 9,
        known: true,
        partOfSpeech: ['助動詞'],
        conjugation: { type: '特殊・タ', form: '基本形' },
      },
    ]);
  });

  it('finds no words in blank text', () => {
    expect(['', ' ', ' \t\n'].map((text) => segmenter.split(text))).toEqual([[], [], []]);
  });

  it('loses nothing but white space, even around NUL and broken surrogates', async () => {
    const text = fc.string({ unit: fc.oneof(piece, fc.constantFrom('\0', '\ud83d', '\ude00', '\uffff')) });
    const property = fc.property(text, (line) => {
      const words = segmenter.words(line);
      expect(words.map(({ start, end }) => line.slice(start, end))).toEqual(segmenter.split(line));
      expect(words.map(({ surface }) => surface).join('')).toBe(line.replace(/[ \t\n\v]/g, ''));
    });
    await fc.assert(property, { seed: 1, numRuns: 500 });
  });

  it('stays right on a line whose cost passes 32 bits, and refuses one past the limit', () => {
    const unit = segmenter.split('1a!');
    expect(segmenter.split('1a!'.repeat(100_000)).join(' ')).toBe(Array(100_000).fill(unit.join(' ')).join(' '));
    expect(() => segmenter.split('あ'.repeat(1_000_001))).toThrow(/limit is 1000000.*split the text/);
  });

  it("ships IPADIC's licence beside the dictionary", () => {
    expect(readFileSync(new URL('../dist/IPADIC-LICENSE', import.meta.url), 'latin1')).toContain('Nara Institute');
  });

  it('fetches the dictionary from an address, and names one that fails', async () => {
    const dictionary = readFileSync(new URL('../dist/ipadic.bin', import.meta.url));
    const server = createServer((request, response) => {
      response.statusCode = request.url === '/missing' ? 404 : 200;
      response.end(request.url === '/ipadic.bin' ? dictionary : '<!doctype html><title>An app</title>');
    });
    await new Promise<void>((resolve) => server.listen(0, '127.0.0.1', resolve));
    try {
      const origin = `http://127.0.0.1:${(server.address() as any).port}`;
      vi.resetModules();
      const { loadSegmenter } = await import('@honyaku/segment');
      await expect(loadSegmenter(`${origin}/missing`)).rejects.toThrow(/missing \(status 404\)/);
      await expect(loadSegmenter(`${origin}/page`)).rejects.toThrow(/Cannot load the Japanese dictionary.*page/);
      expect((await loadSegmenter(`${origin}/ipadic.bin`)).split('猫が鳴く')).toEqual(['猫', 'が', '鳴く']);
    } finally {
      server.close();
    }
  });

  it.runIf(withPython)('equals MeCab on awkward text', async () => {
    expectSameAsMecab(await fc.sample(awkwardText, { seed: 2, numRuns: 5000 }));
  });

  it.runIf(withPython)('equals MeCab on every character of the basic plane', () => {
    const characters = Array.from({ length: 0xfffe }, (_, i) => String.fromCharCode(i + 1));
    expectSameAsMecab(
      characters.filter((character) => !/\p{Cs}/u.test(character)).map((character) => `${character}の`),
    );
  });

  describe.runIf(withPython && hasData())('equals MeCab on every Japanese line of', () => {
    it('wmt22', async () => {
      const files = readdirSync(dataFile('wmt22')).filter((name) => name.endsWith('.ja.gz'));
      const lines = (await Promise.all(files.map((name) => readLines(dataFile(`wmt22/${name}`))))).flat();
      expect(lines).toHaveLength(30_526);
      expectSameAsMecab(lines);
    });

    it('bsd', async () => {
      const read = async (name: string) => JSON.parse((await readLines(dataFile(`bsd/${name}.json.gz`))).join(''));
      const dialogues = [...(await read('dev')), ...(await read('test'))];
      const lines = dialogues.flatMap(({ conversation }) => conversation.map((turn: any) => turn.ja_sentence));
      expect(lines).toHaveLength(4171);
      expectSameAsMecab(lines);
    });

    it('ntrex', async () => {
      const lines = await readLines(dataFile('ntrex/ja.txt'));
      expect(lines).toHaveLength(1997);
      expectSameAsMecab(lines);
    });
  });
});
