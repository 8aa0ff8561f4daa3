import { gzipSync } from 'node:zlib';
import { filesOf, formatConllu, generateDialogues, mixCorpora, readCorpus } from '@honyaku/corpus';
import { rebaseCorpus, streamConllu } from '@honyaku/corpus';
import { afterEach, describe, expect, test, vi } from 'vitest';
import { dataFile, hasData } from '../../../tools/test-support.js';
import { readLines } from '../../common/src/lines.js';
import { failure, scratchFile } from '../../common/test/support.js';
import { collect, corpusOf } from './support.js';

const warned = vi.spyOn(console, 'warn').mockImplementation(() => {});
afterEach(() => warned.mockClear());

/** Each word is `ID FORM HEAD`. */
const sentence = (...words) =>
  `${words.map((word) => word.replace(/^(\S+) (.*) (\S+)$/, '$1\t$2\t_\t_\t_\t_\t$3\t_\t_\t_\n')).join('')}\n`;
const CATS = sentence('1 Cats 2', '2 sleep 0', '3 . 2');
const DOGS = sentence('1 Dogs 2', '2 bark 0');

const parsed = (lines, conllu, name = 'p.conllu') =>
  readCorpus({
    ...corpusOf(lines.map((source) => ({ source, target: 'x' }))),
    parses: { source: scratchFile(name, conllu) },
  });
const shown = ({ source, fields }) =>
  fields?.sourceTree.map(({ start, end, head }) => `${source.slice(start, end)}>${head}`).join(' ');
const treesOf = async (...given) => (await parsed(...given)).map(shown);

describe('a file as parsers and editors save it gives the same trees', () => {
  const clean = CATS + DOGS;
  test.each([
    ['clean', clean],
    ['comments', `# newdoc\n\n# text = other\n${CATS}# sent_id = 2\n${DOGS}`],
    ['CRLF and a byte order mark', `\uFEFF${clean.replaceAll('\n', '\r\n')}`],
    ['no last blank line', clean.trimEnd()],
    ['no blank line between', clean.replace('\n\n', '\n')],
    ['more blank lines, with spaces', `\n${clean.replace('\n\n', '\n \n\t\n')}`],
    ['spaces for tabs', clean.replaceAll('\t', '   ')],
    ['an empty node', clean.replace('3\t', '2.1\tgone\t_\t_\t_\t_\t_\t_\t2:conj\t_\n3\t')],
    ['another case and width', clean.replace('Cats', 'ｃａｔｓ')],
    ['CoNLL-U Plus', `# global.columns = ID FORM HEAD\n${clean.replaceAll('\t_', '')}`],
    ['a word of spaces', CATS + sentence('1 Dogs 2', '2 \u3000 3', '3 bark 0')],
    ['gzip', gzipSync(clean), 'p.conllu.GZ'],
  ])('%s', async (_, ...file) => {
    expect(await treesOf(['Cats sleep.', 'Dogs  bark'], ...file)).toEqual(['Cats>1 sleep>-1 .>1', 'Dogs>1 bark>-1']);
    expect(warned).not.toHaveBeenCalled();
  });
});

test.each([
  ["I didn't", sentence('1 I 2', "2-3 didn't _", '2 did 0', "3 n't 2"), "I>1 did>-1 n't>1"],
  ['zum Haus', sentence('1-2 zum _', '1 zu 3', '2 dem 3', '3 Haus 0'), 'zum>2 zum>2 Haus>-1'],
  ['送 っ た', sentence('1 送っ 0', '2 た 1'), '送 っ>-1 た>0'],
  ['ﾊﾞｽ😀㍿', sentence('1 バス 0', '2 😀 1', '3 株式 4', '4 会社 1'), 'ﾊﾞｽ>-1 😀>0 ㍿>3 ㍿>0'],
  ['Hà Nội #1', sentence('1 Hà Nội 0', '2 #1 _'), 'Hà Nội>-1 #1>null'],
  ['Cats sleep. Dogs bark', CATS + DOGS, 'Cats>1 sleep>-1 .>1 Dogs>4 bark>-1'],
])('words are found in %s', async (line, conllu, expected) => {
  expect(await treesOf([line], conllu)).toEqual([expected]);
});

test('a parse that fits no sentence is reported by line, once, and those after it stay in step', async () => {
  const conllu = CATS + sentence('1 Cows 2', '2 moo 0') + sentence('1 a 2', '2 b 1') + sentence('1 c 7') + DOGS;
  const lines = ['Cats sleep.', 'Cows low', 'a b', 'c', '', 'unparsed', 'Dogs bark', 'Cats sleep.'];
  const corpus = corpusOf(lines.map((source) => ({ source, target: 'x' })));
  const mixed = await mixCorpora([
    { ...corpus, parses: { source: scratchFile('p.conllu', conllu + sentence('1 unparsed 0')) } },
  ]);
  await collect(mixed);
  expect((await collect(mixed)).flatMap((record, i) => (shown(record) ? i : []))).toEqual([0, 5, 6, 7]);
  expect(warned.mock.calls.flatMap(([text]) => text.replace(/^\S+\//gm, '').split('\n'))).toEqual([
    'p.conllu, line 5: "Cows moo" matches no sentence near pair 2.',
    'p.conllu, line 8: "a b" has heads that make no tree.',
    'p.conllu, line 11: "c" has heads that make no tree.',
    'p.conllu: left out 3 of 6 parses.',
  ]);
});

test.each([
  [CATS + DOGS, /line 1: "Cats sleep \." matches no sentence near pair 1, and 2 of 2 parses .* source sentences/],
  ['# nothing\n', /holds no parse/],
  ['猫が寝る\n', /line 1: this is not a word/],
  [sentence('1 a 0', '3 b 1'), /line 2: word 2 was due, not 3/],
  [sentence('1 a x'), /line 1: this is not a word/],
  ['# global.columns = ID FORM\n', /lack ID, FORM or HEAD/],
])('the wrong file is refused: %#', async (conllu, message) => {
  await expect(parsed(['猫が寝る'], conllu)).rejects.toThrow(failure('input', message));
});

test('parses stay with their sentences through filters, samples and mixing, however many are missing', async () => {
  const records = generateDialogues({ dialogues: 800, seed: 1 }).map((record, i) => ({
    source: `${record.source} ${i}`,
    target: record.target,
    tree: [
      ...record.fields.sourceTree,
      { start: record.source.length + 1, end: `${record.source} ${i}`.length, head: 0 },
    ],
    targetTree: record.fields.targetTree,
  }));
  const isParsed = (i) => i % 7 > 0 && (i < 500 || i > 2600);
  const written = (text) => scratchFile('p.conllu', records.map(text).join(''));
  const parses = {
    source: written(({ source, tree }, i) => (isParsed(i) ? formatConllu(i, source, tree) : '')),
    target: written(({ target, targetTree }, i) => formatConllu(i, target, targetTree)),
  };
  const corpus = { ...corpusOf(records.map(({ source, target }) => ({ source, target }))), parses };
  const mixed = await collect(await mixCorpora([{ ...corpus, filter: { maxLength: 40 }, sample: 0.5, weight: 1.5 }]));
  expect(mixed.length).toBeGreaterThan(300);
  const bare = (tree) => tree.map(({ start, end, head }) => ({ start, end, head }));
  for (const { source, fields } of mixed) {
    const i = Number(source.split(' ').at(-1));
    expect(fields).toEqual({
      sourceTree: isParsed(i) ? bare(records[i].tree) : undefined,
      targetTree: bare(records[i].targetTree),
    });
  }
  expect(warned).not.toHaveBeenCalled();
  expect(filesOf(rebaseCorpus({ file: 'a', parses: { target: 'b' } }, '/c'))).toEqual(['/c/a', '/c/b']);
});

describe('a common sentence takes a parse that lies ahead', () => {
  const flat = (line) => sentence(...line.split(' ').map((word, i) => `${i + 1} ${word} ${i}`));
  const talk = (name, length) => Array.from({ length }, (_, i) => (i % 100 === 0 ? 'Thank you' : `${i}${name}`));

  test('and a long stretch with no parses loses none of those after it', async () => {
    const [before, after] = [talk('a', 7000), talk('b', 7000)];
    const records = await parsed([...before, ...after], after.map(flat).join(''));
    expect(records.slice(before.length).filter(shown).length).toBe(after.length);
    expect(warned).not.toHaveBeenCalled();
  });

  test('and the rest of that line is not reported as left out', async () => {
    expect(await treesOf(['Cats sleep.', 'Cats sleep. Dogs bark'], CATS + DOGS)).not.toContain(undefined);
    expect(warned).not.toHaveBeenCalled();
  });

  test('yet a few lines still find theirs among those of a far larger corpus', async () => {
    const whole = talk('a', 12_000);
    const lines = whole.filter((_, i) => i % 97 === 0);
    expect(await treesOf(lines, whole.map(flat).join(''))).not.toContain(undefined);
  });
});

describe.runIf(hasData())('Universal Dependencies', () => {
  test.each(['en_pud', 'ja_pud', 'ja_gsd-dev'])('every word of %s is found in its sentence', async (name) => {
    const path = dataFile(`ud/${name}.conllu.gz`);
    const texts = (await readLines(path)).flatMap((line) => /^# text = (.*)/.exec(line)?.[1] ?? []);
    const corpus = corpusOf(texts.map((source) => ({ source, target: 'x' })));
    const found = (await readCorpus({ ...corpus, parses: { source: path } })).map(({ source, fields }) => ({
      forms: fields.sourceTree.map(({ start, end }) => source.slice(start, end)),
      heads: fields.sourceTree.map(({ head }) => head),
    }));
    expect(found).toEqual((await collect(streamConllu(path))).flat().map(({ forms, heads }) => ({ forms, heads })));
  });
});
