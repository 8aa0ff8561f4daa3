import { corpusBleu } from '@honyaku/bleu';
import { generateDialogues } from '@honyaku/corpus';
import { beforeAll, describe, expect, test, vi } from 'vitest';
import { learnShortlist, loadModel, ModelScorer, ModelTranslator } from '../src/index.js';
import { splitLine } from '../src/search/long-lines.js';
import { newPath, randomModel, records, run, small, tokenizer } from './support.js';

const unseen = generateDialogues({ dialogues: 12, seed: 3 });
const sources = unseen.map(({ source }) => source);
let model;
const translate = (lines, options, execution) => new ModelTranslator(model, options, execution).translate(lines);

beforeAll(async () => {
  const training = { maxSteps: 400, batchTokens: 512, dropout: 0, validateEvery: 400 };
  model = await loadModel(
    (await run({ model: { ...small, width: 48, feedForward: 96, decoderLayers: 2 }, training })).out,
  );
});

test('a small model learns to translate sentences that it never saw', async () => {
  const outputs = (await translate(sources)).map(({ text }) => text);
  expect(corpusBleu(outputs, [unseen.map(({ target }) => target)]).score).toBeGreaterThan(40);
});

test('a shortlist keeps nearly every translation', async () => {
  const shortlist = newPath();
  expect(await learnShortlist(model, records, shortlist)).toBe(records.length);
  const [whole, listed] = [await translate(sources), await translate(sources, { shortlist })];
  expect(listed.filter(({ text }, i) => text === whole[i].text).length).toBeGreaterThan(0.95 * sources.length);
});

test.each([{ beam: 1 }, { beam: 4, nbest: 3 }, { sampling: { seed: 5 }, nbest: 2 }])(
  'with %j, a result is the same to the last bit whatever is beside it',
  async (options) => {
    const lines = ['7.', 'word '.repeat(40), ...sources.slice(0, 25)];
    const translator = new ModelTranslator(model, options, { threads: 2 });
    const together = await translator.translate(lines);
    for (const [index, line] of lines.entries()) expect(await translator.translate([line])).toEqual([together[index]]);
    expect(await translate(lines.toReversed(), options, { threads: 1 })).toEqual(together.toReversed());
  },
);

test('search with its cache gives the scores of forced decoding', async () => {
  const found = await translate(sources, { beam: 4, nbest: 3, lengthPenalty: 0 });
  const pairs = found.flatMap((best, i) =>
    [best, ...best.alternatives].map(({ text, score }) => ({ source: sources[i], target: text, score })),
  );
  const forced = await new ModelScorer(model).score(pairs);
  // Search may spell a text in other pieces than the tokenizer does.
  const agreeing = pairs.filter(({ score }, i) => Math.abs(score - forced[i].logProbability) < 1e-3);
  expect(agreeing.length / pairs.length).toBeGreaterThan(0.8);
  expect(forced[0].tokens).toBe(model.network.tokenizers.target.encode(pairs[0].target).length + 1);
});

test('an n-best list is distinct and in order', async () => {
  for (const best of await translate(sources.slice(0, 10), { nbest: 4 })) {
    const all = [best, ...best.alternatives];
    expect(new Set(all.map(({ text }) => text)).size).toBe(all.length);
    expect(all.length).toBeGreaterThan(1);
    expect(all.map(({ score }) => score)).toEqual(all.map(({ score }) => score).sort((a, b) => b - a));
  }
});

test('samples follow the seed', async () => {
  const sample = (seed) => translate(sources, { sampling: { seed } });
  expect(await sample(1)).toEqual(await sample(1));
  expect(await sample(1)).not.toEqual(await sample(2));
});

test('the eager path translates as the compiled one does', async () => {
  const [[eager], [compiled]] = await Promise.all(
    [true, false].map((eager) => translate([sources[0]], { beam: 2 }, { eager })),
  );
  expect(eager.text).toBe(compiled.text);
  expect(eager.score).toBeCloseTo(compiled.score, 4);
});

test('blank lines stay blank, and no other line gives a blank, a line break or a reserved token', async () => {
  const lines = ['hi', '', ' \t\u3000', '</s>', '<pad> <s>', '\0', '😀\u2028😀', 'a\rb', '\ud800'];
  const untrained = new ModelTranslator(randomModel(), { sampling: { temperature: 5 } });
  for (const outputs of [await translate(lines), await untrained.translate(lines)]) {
    expect(outputs.map(({ text }) => text === '')).toEqual(lines.map((line) => line.trim() === ''));
    expect(outputs.map(({ text }) => text).join('')).not.toMatch(/[\n\r]|<pad>|<\/?s>/);
  }
});

describe('nothing is cut silently', () => {
  test('a very long line is translated whole, sentence by sentence', async () => {
    const sentences = Array(5)
      .fill(sources.filter((source) => /^[^。？]+。$/.test(source)))
      .flat();
    const [whole] = await translate([sentences.join('')]);
    expect(whole.text).toBe((await translate(sentences)).map(({ text }) => text).join(' '));
  });

  test('a short line is split if it has more sentences than the training lines had', () => {
    const partsFor = (sentences) =>
      splitLine('寒い。閉めて。', tokenizer, { usual: 50, longest: 50, sentences }).parts.length;
    expect([model.lengths.source.sentences, partsFor(1), partsFor(2)]).toEqual([1, 2, 1]);
  });

  test('a line that is split is not also encoded whole', () => {
    const encode = vi.fn((text) => tokenizer.encode(text));
    splitLine('寒い。閉めて。', { encode }, { usual: 50, longest: 50, sentences: 1 });
    expect(encode.mock.calls.flat()).toEqual(['寒い。', '閉めて。']);
  });

  test("each part gets the line's language token, if the vocabulary has it", () => {
    const partsWith = (piece) =>
      splitLine(
        '>>fra<< It is cold. Shut it.',
        { encode: () => [7], piece: () => piece },
        { usual: 50, longest: 50, sentences: 1 },
      ).parts;
    expect(partsWith('>>fra<<').map(({ text }) => text)).toEqual(['>>fra<< It is cold.', '>>fra<< Shut it.']);
    expect(partsWith('>')[1].text).toBe('Shut it.');
  });

  test('a sentence with no end is split with a warning, and loses no text', async () => {
    const line = '私は予定表を送り、'.repeat(300);
    expect(
      splitLine(line, tokenizer, { usual: 20, longest: 30, sentences: 1 })
        .parts.map(({ text }) => text)
        .join(''),
    ).toBe(line);
    expect((await translate([line]))[0].warnings[0]).toMatch(/translated in parts/);
  });

  test('a translation that reaches the length limit says so', async () => {
    expect((await translate([sources[0]], { maxLength: 2 }))[0].warnings).toEqual([
      expect.stringMatching(/length limit/),
    ]);
  });

  test('a pair too long to score is refused', async () => {
    const pair = { source: 'x '.repeat(2000), target: 'y' };
    await expect(new ModelScorer(model).score([pair])).rejects.toThrow(/over the limit of 1024/);
  });
});

test('what the model would ignore is refused', async () => {
  await expect(translate([{ source: 'a', tags: { style: 'news' } }])).rejects.toThrow(/not trained with tags/);
  await expect(translate([{ source: 'a', direction: 'en-ja' }])).rejects.toThrow(/no direction "en-ja"/);
  expect(() => translate([], { bean: 2 })).toThrow(/did you mean "beam"/);
  expect(() => translate([], { beam: 2, nbest: 3 })).toThrow(/more than the beam/);
});
