import * as fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { combineParaphrasers, Protection, TranslatorParaphraser, WordParaphraser } from '../src/index.js';

const textsOf = (lists) => lists.map((list) => list.map(({ text }) => text));

/** Proposes, for each word, what `fillersOf` gives. */
const modelOf = (fillersOf) => ({
  fits: () => true,
  fill: async (requests, count) =>
    requests.map(({ text, gaps }) =>
      gaps.map(({ start, end }) =>
        Object.entries(fillersOf(text.slice(start, end)) ?? {})
          .slice(0, count)
          .map(([word, probability]) => ({ word, probability })),
      ),
    ),
});

describe('WordParaphraser', () => {
  const table = { big: { small: 0.5, large: 0.25 }, dog: { cat: 0.125, hound: 0.0625 }, 手紙: { 書簡: 0.5 } };
  const model = modelOf((word) => table[word]);

  it('ranks by probability plus cosine, over all the words', async () => {
    const stored = { big: [1, 0], large: [1, 0], small: [-1, 0], dog: [0, 2], hound: [3, 4] };
    const vectors = { vector: (word) => stored[word] };
    const [found] = await new WordParaphraser(model, { vectors }).paraphrase(['a big dog'], 3);
    expect(found.map(({ text, score }) => [text, score])).toEqual([
      ['a large dog', 1.25],
      ['a big hound', 0.8625],
      ['a big cat', 0.125],
    ]);
    expect(found[0]).toMatchObject({ word: 'big', replacement: 'large', probability: 0.25, cosine: 1 });
  });

  it('keeps the spacing, the order and the repeats of its input', async () => {
    const sentences = [' big,\t "😀"  ', '', '彼に手紙を送った。', '彼 に 手紙 を\u3000送 っ た', ' big,\t "😀"  '];
    expect(textsOf(await new WordParaphraser(model, { fillers: 1 }).paraphrase(sentences, 5))).toEqual([
      [' small,\t "😀"  '],
      [],
      ['彼に書簡を送った。'],
      ['彼 に 書簡 を\u3000送 っ た'],
      [' small,\t "😀"  '],
    ]);
  });

  it('neither changes nor brings in what is protected, unless told to', async () => {
    const eager = modelOf(() => ({ two: 0.5, Tokyo: 0.25, x: 0.125 }));
    const sentence = 'Send three to New York at http://a.jp/b {name}';
    const wordsOf = async (protect) =>
      (await new WordParaphraser(eager, { protect }).paraphrase([sentence], 99))[0].map(
        (p) => `${p.word}>${p.replacement}`,
      );
    expect(await wordsOf({ names: ['new york', 'Tokyo'] })).toEqual(['Send>x', 'to>x', 'at>x']);
    expect(await wordsOf({ numbers: false, urls: false, placeholders: false })).toEqual(
      expect.arrayContaining(['three>two', 'York>x', 'jp>x', 'name>x']),
    );
  });

  it('changes exactly one word of any text', async () => {
    const paraphraser = new WordParaphraser(modelOf(() => ({ zzz: 0.5 })));
    const text = fc.string({
      unit: fc.oneof(
        fc.constantFrom('猫', 'です', ' ', 'cat', '12', '{a}'),
        fc.string({ unit: 'grapheme', maxLength: 1 }),
      ),
    });
    const property = fc.property(text, async (sentence) => {
      for (const { text, word } of (await paraphraser.paraphrase([sentence], 20))[0])
        expect(text.replace('zzz', word)).toBe(sentence);
    });
    await fc.assert(property, { seed: 1 });
  });

  it.each([0, 1.5, 201])('refuses a count of %d', (count) =>
    expect(new WordParaphraser(model).paraphrase(['big'], count)).rejects.toThrow(/from 1 to 200/),
  );
});

describe('Protection', () => {
  const partsOf = (text, options) =>
    new Protection(options).spans(text).map(({ start, end }) => text.slice(start, end));

  it.each([
    ['It fell to -3.5 on 2020-01, twenty-one times; someone often won.', ['-3.5', '2020-01', 'twenty-one']],
    ['３月に1,000円で三つ、五千円で一緒に千葉へ', ['３月', '1,000円', '三つ', '五千円']],
  ])('finds the numbers of %s', (text, parts) => expect(partsOf(text)).toEqual(parts));

  it.each([
    ['二十三人が来た', '三十二人が来た', '来たのは二十三人だ'],
    ['3万と5千', '3千と5万', '5千と3万'],
    ['two hundred three', 'three hundred two', 'just two hundred three'],
    ['add 1/2', 'add 2/1', 'put in 1/2'],
  ])('keeps the parts of a number in order: %s', (sentence, ...rewordings) =>
    expect(rewordings.map(new Protection().keptBy(sentence))).toEqual([false, true]),
  );

  it.each([
    ['Sony', 'Ｓｏｎｙ'],
    ["O'Brien", 'O’Brien'],
    ['山田 太郎', '山田　太郎'],
    ['José'.normalize('NFD'), 'José'],
    ['ガンダム', 'ガンダム'.normalize('NFD')],
    ['ユーザー', 'ユーザー', 'ID'],
  ])('finds the name %s however it is typed', (name, typed, next = '') =>
    expect(partsOf(`あの${typed}${next}`, { names: [name] })).toEqual([typed]),
  );

  it('finds names as whole words, and anywhere in Japanese', () => {
    const names = ['Al', ' C++ ', '', '京都'];
    expect(partsOf('İ AL also uses C++ in 東京都のAl', { names }).sort()).toEqual(['AL', 'Al', 'C++', '京都']);
  });
});

describe('TranslatorParaphraser', () => {
  const outputs = [
    'Buy 2 of {x}',
    'buy 2  of {x}',
    'Get 3 of {x}',
    'Get 2 of it',
    '',
    'Of {x}, get 2',
    'Get 2 {x}',
    'Get 2 {x}',
  ];

  it('keeps the distinct outputs that hold what is protected, and asks once for each sentence', async () => {
    const calls = [];
    const paraphraser = new TranslatorParaphraser((count) => ({
      async translate(sentences) {
        calls.push([count, ...sentences]);
        const [best, ...alternatives] = outputs.slice(0, count).map((text, rank) => ({ text, score: -rank }));
        return sentences.map(() => ({ ...best, alternatives }));
      },
      dispose: async () => calls.push('disposed'),
    }));
    const kept = [
      { text: 'Of {x}, get 2', score: -5 },
      { text: 'Get 2 {x}', score: -6 },
    ];
    expect(await paraphraser.paraphrase([outputs[0], ' ', outputs[0]], 7)).toEqual([kept, [], kept]);
    await paraphraser.dispose();
    expect(calls).toEqual([[8, outputs[0]], 'disposed']);
  });

  it('refuses a reply of the wrong length', () =>
    expect(new TranslatorParaphraser(() => ({ translate: async () => [] })).paraphrase(['a'], 1)).rejects.toThrow(
      /0 results for 1/,
    ));
});

it('combines generators in turns, with no repeats', async () => {
  const fixed = (texts) => ({ paraphrase: async (_, count) => [[...texts].slice(0, count).map((text) => ({ text }))] });
  const combined = combineParaphrasers([fixed('abcde'), fixed('xay')]);
  expect(textsOf(await combined.paraphrase(['s'], 6))).toEqual([[...'axbcyd']]);
  expect(textsOf(await combined.paraphrase(['s'], 2))).toEqual([[...'ax']]);
});
