import { loadTokenizer, TOKENIZER_NAMES } from '@honyaku/bleu';
import { Random } from '@honyaku/common';
import { describe, expect, it } from 'vitest';
import { askOracle, hasPython } from '../../../tools/test-support.js';
import { lineTokenizer } from '../src/tokenizers/index.js';
import { awkwardTestSet, expectSameAsSacrebleu } from './support.js';

/** Every combination of the given values. */
function grid(choices: Record<string, unknown[]>): object[] {
  return Object.entries(choices).reduce<object[]>(
    (combinations, [name, values]) =>
      combinations.flatMap((rest) => values.map((value) => ({ ...rest, [name]: value }))),
    [{}],
  );
}

function compareOnAwkwardText(metric: string, settings: object[], sentences: number) {
  expectSameAsSacrebleu(
    settings.map((options, i) => ({ metric, options, ...awkwardTestSet(i, sentences, 1 + (i % 3)) })),
  );
}

async function expectSameTokens(tokenizers: readonly any[], lines: string[]) {
  const expected = askOracle<Record<string, string[][]>>('sacrebleu_tokens.py', { tokenizers, lines });
  for (const name of tokenizers) {
    const tokenize = lineTokenizer({ tokenize: await loadTokenizer(name) });
    const wrong = lines.findIndex((line, i) => tokenize(line).join(' ') !== expected[name][i].join(' '));
    expect(wrong < 0 ? undefined : tokenize(lines[wrong]), `${name}: ${JSON.stringify(lines[wrong])}`).toEqual(
      expected[name][wrong],
    );
  }
}

const both = [false, true];

describe.runIf(hasPython())('no difference from sacreBLEU', () => {
  it('in the tokens of awkward text', () => expectSameTokens(TOKENIZER_NAMES, awkwardTestSet(1, 3000, 0).hypotheses));

  it('in the tokens of every short string of digits and marks', async () => {
    const strings = (length: number): string[] =>
      length === 0 ? [''] : ['', ...strings(length - 1).flatMap((rest) => [...'a1.,-! '].map((first) => first + rest))];
    const runs = ['', 'a', '1'].flatMap((edge) => [4, 5, 6, 7].map((length) => edge + '.'.repeat(length)));
    await expectSameTokens(['13a', 'intl', 'zh'], [...strings(5), ...runs, ...runs.map((run) => `${run}1`)]);
  });

  it('in the tokens around every character of the basic plane', async () => {
    const characters = Array.from({ length: 0x10000 }, (_, i) => String.fromCharCode(i)).filter(
      (c) => !/\p{Cs}/u.test(c),
    );
    await expectSameTokens(
      ['13a', 'zh', 'none'],
      characters.map((character) => `a${character}b`),
    );
  });

  it('in BLEU with each tokeniser', () => {
    compareOnAwkwardText('bleu', grid({ tokenize: [...TOKENIZER_NAMES], lowercase: both }), 300);
  });

  it('in BLEU with each smoothing', () => {
    const smoothMethod = ['none', 'floor', 'add-k', 'exp'];
    compareOnAwkwardText(
      'bleu',
      grid({ smoothMethod, smoothValue: [undefined, 0, 0.125], effectiveOrder: both, maxOrder: [1, 4, 6] }),
      60,
    );
  });

  it('in chrF and chrF++', () => {
    compareOnAwkwardText(
      'chrf',
      grid({ wordOrder: [0, 2], lowercase: both, whitespace: both, epsSmoothing: both }),
      200,
    );
    compareOnAwkwardText('chrf', grid({ charOrder: [0, 1, 9], wordOrder: [1, 3], beta: [0, 1, 3] }), 50);
  });

  it('in TER with each option', () => {
    compareOnAwkwardText(
      'ter',
      grid({ normalized: both, noPunct: both, asianSupport: both, caseSensitive: both }),
      150,
    );
  });

  it('in TER where its band, shift distance and budget of trials bind', () => {
    const random = new Random(1);
    const text = (length: number, vocabulary: number) => Array.from({ length }, () => `w${random.below(vocabulary)}`);
    const shapes = [
      [1, 70],
      [2, 130],
      [3, 400],
      [130, 2],
      [20, 90],
      [90, 20],
      [30, 30],
      [60, 75],
    ];
    const pairs = shapes.flatMap(([h, r]) =>
      [2, 8, 60].map((vocabulary) => [text(h, vocabulary), text(r, vocabulary)]),
    );
    for (const moved of [5, 12, 24, 27, 49, 52]) {
      const reference = text(80, 500);
      pairs.push([[...reference.slice(moved), ...reference.slice(0, moved)], reference]);
    }
    const [hypotheses, references] = [0, 1].map((side) => pairs.map((pair) => pair[side].join(' ')));
    expectSameAsSacrebleu([{ metric: 'ter', options: {}, hypotheses, references: [references] }]);
  });

  it('with a varying number of references', () => {
    const { hypotheses, references } = awkwardTestSet(7, 100, 3);
    const gappy = references.map((stream, s) =>
      stream.map((line, i) => (i % 4 === s || (i % 7 === s + 4 && i % 4 === 3) ? null : line)),
    );
    expectSameAsSacrebleu(
      ['bleu', 'chrf', 'ter'].map((metric) => ({ metric, options: {}, hypotheses, references: gappy })),
    );
  });
});
