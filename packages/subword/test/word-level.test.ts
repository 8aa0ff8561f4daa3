import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { commonWords, countWords, isUnsegmented, parseTokenizer, Preparation, splitWords } from '../src/index.js';
import { WordTokenizer } from '../src/index.js';

const learn = async (texts, size?, preparation?) =>
  WordTokenizer.of(commonWords(await countWords(texts, preparation), size), preparation);
const roundTrip = (tokenizer, text) => tokenizer.decode(tokenizer.encode(text));

test('a word is the same token beside any punctuation', () => {
  const pieces = splitWords(`"Dogs," (well-known dogs) don 't cost $3.5 .`).map(({ piece }) => piece);
  expect(pieces.join(' ')).toBe(`"￭ Dogs ￭, ￭" (￭ well-known dogs ￭) don 't cost $￭ 3.5 .`);
});

test('gives back any text whose words it knows, with single spaces', async () => {
  const text = fc.array(fc.constantFrom(...`ab'.,(<>/ 犬😀`, '</s>', '<pad>', '  ')).map((parts) => parts.join(''));
  const holds = async (text) => {
    const tokenizer = parseTokenizer((await learn([text], 1000)).serialize());
    expect(roundTrip(tokenizer, text)).toBe(text.trim().replace(/ +/g, ' '));
    expect(
      tokenizer
        .encodeWithOffsets(text)
        .offsets.map((span) => text.slice(...span))
        .join(''),
    ).toBe(text.replaceAll(' ', ''));
  };
  await fc.assert(fc.property(text, holds), { seed: 1, numRuns: 300 });
});

test('keeps the commonest words, and writes <unk> for the rest', async () => {
  const texts = ['c b a', 'd b a', 'a <unk> <unk>'];
  expect(roundTrip(await learn(texts, 3), 'a b c d <unk>')).toBe('a b c <unk> <unk>');
  expect(roundTrip(await learn(texts), 'a b c')).toBe('a b <unk>');
  const tagged = (await learn(texts)).withReserved(['BT']);
  expect(tagged.encode('BT <unk>')).toEqual([tagged.unknownId, tagged.unknownId]);
});

test("keeps its preparation, and writes MeCab's words with no spaces", async () => {
  const mecab = (text) => [...text.matchAll(/[a-z]+|\S/g)].map(({ 0: word, index }) => index + word.length);
  const learned = await learn(['猫がRun away。'], 100, new Preparation(['lowercase', 'mecab'], mecab));
  const tokenizer = parseTokenizer(learned.serialize(), { mecab });
  expect(roundTrip(tokenizer, '犬が猫RUN away。')).toBe('<unk>が猫run away。');
});

test('tells unspaced Japanese from words, and refuses a damaged file', async () => {
  expect(isUnsegmented(await countWords(['彼はつらい人生を送った。']))).toBe(true);
  expect(isUnsegmented(await countWords(['彼 は つら い 人生 を 送 っ た 。', 'internationalisation']))).toBe(false);
  const json = (await learn(['a b'], 2)).serialize();
  expect(() => parseTokenizer(json.replace('"b"', '"a"'))).toThrow(/a word has two ids/);
  expect(() => parseTokenizer(json.replace('"<unk>"', '"c"'))).toThrow(/"<unk>" is missing/);
});
