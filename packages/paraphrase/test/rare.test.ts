import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { gzipSync } from 'node:zlib';
import * as fc from 'fast-check';
import { afterAll, describe, expect, test } from 'vitest';
import { BigramModel, EDGE } from '../src/rare/bigrams.js';
import { Lexicon, pivotTable, RareWordRewriter, readTable } from '../src/rare/index.js';
import { bestEdits } from '../src/rare/lattice.js';

const twice = (...lines) => [...lines, ...lines];

/** Rewrites the last of the texts, in which the words seen once are rare. */
async function rewrite(texts, table, options = {}) {
  const entries = table.map(([phrase, paraphrase, probability = 1]) => ({ phrase, paraphrase, probability }));
  const rewriter = await RareWordRewriter.learn(texts, await Lexicon.of(texts), entries, options);
  return rewriter.rewrite(texts.at(-1)).text;
}

describe('rewriting', () => {
  const texts = [...twice('the teachers had discussions .'), 'educators', 'the pedagogues had quarrels .'];
  const table = [
    ['pedagogues', 'educators'],
    ['educators', 'teachers'],
    ['educators', 'pedagogues'],
    ['quarrels', 'discussions'],
    ['discussions', 'quarrels'],
  ];

  test("takes two passes over the paper's example, and undoes a change that ends in a rare word", async () => {
    expect(await rewrite(texts, table)).toBe('the teachers had discussions .');
    expect(await rewrite(texts, table, { passes: 1 })).toBe('the pedagogues had discussions .');
  });

  test('unlimited passes end on a cycle', async () => {
    const cycle = table.filter(([, paraphrase]) => paraphrase !== 'teachers');
    expect(await rewrite(texts, cycle, { passes: 'unlimited' })).toBe('the pedagogues had discussions .');
  });

  test('chooses by the table or by the bigrams', async () => {
    const gains = [...twice('a big gain', 'large towns'), 'a sizeable gain'];
    const sizes = [
      ['sizeable', 'large', 0.4],
      ['sizeable', 'big', 0.2],
    ];
    expect(await rewrite(gains, sizes, { paraphraseWeight: 1 })).toBe('a large gain');
    expect(await rewrite(gains, sizes, { paraphraseWeight: 0.5 })).toBe('a big gain');
  });

  test('replaces phrases only when asked, and keeps spacing, punctuation and a capital', async () => {
    const raw = [...twice('He died, they put up with it.', 'They died'), 'tolerate', 'Tolerate  it, he passed away.'];
    const phrases = [
      ['passed away', 'died'],
      ['tolerate', 'they'],
    ];
    expect(await rewrite(raw, phrases)).toBe('They  it, he passed away.');
    expect(await rewrite(raw, phrases, { phrases: true })).toBe('They  it, he died.');
  });

  test('leaves numbers, names, URLs and placeholders, and brings in no number', async () => {
    const line = 'see 2.2 {count} bill http://a.example/b dozen';
    const all = [...twice('see it twelve'), line];
    const toIt = [...['2.2', 'count', 'bill', 'http://a.example/b'].map((word) => [word, 'it']), ['dozen', 'twelve']];
    expect(await rewrite(all, toIt, { protect: { names: ['Bill'] } })).toBe(line);
    const protect = { numbers: false, urls: false, placeholders: false };
    expect(await rewrite(all, toIt, { protect })).toBe('see it {it} it it twelve');
  });

  test('rewrites unspaced Japanese', async () => {
    expect(await rewrite([...twice('先生が歌を歌っている。'), '教諭が歌を歌っている。'], [['教諭', '先生']])).toBe(
      '先生が歌を歌っている。',
    );
  });
});

const WORDS = 6;
const words = (maxLength) => fc.array(fc.integer({ min: 1, max: WORDS }), { minLength: 1, maxLength });
function modelOf(sentences) {
  const bigrams = new BigramModel(WORDS);
  for (const sentence of [...sentences, [1, 2, 3, 4, 5, 6]]) bigrams.add(sentence);
  return bigrams;
}

test("the bigram model's probabilities sum to one after every word", async () => {
  const holds = (sentences) => {
    const [bigrams, all] = [modelOf(sentences), [...Array(WORDS + 1).keys()]];
    for (const before of all)
      expect(all.reduce((sum, word) => sum + Math.exp(bigrams.logProbability(before, word)), 0)).toBeCloseTo(1, 9);
  };
  await fc.assert(fc.property(fc.array(words(5)), holds), { seed: 1, numRuns: 30 });
});

test('the lattice search finds what trying every path finds', async () => {
  const edit = fc.record({ start: fc.nat(4), length: fc.nat(1), words: words(3), cost: fc.nat(30) });
  const isRare = (word) => word > 3;
  function holds(sentences, sentence, drawn, paraphraseWeight, innerBigrams) {
    const bigrams = modelOf(sentences);
    const edits = drawn
      .map(({ start, length, words, cost }) => ({ start, end: start + 1 + length, words, logProbability: -cost / 10 }))
      .filter(({ end }) => end <= sentence.length);
    const editsAt = (place) => edits.filter(({ start }) => start === place);
    const pathsFrom = (place) =>
      place === sentence.length
        ? [[]]
        : [...pathsFrom(place + 1), ...editsAt(place).flatMap((e) => pathsFrom(e.end).map((rest) => [e, ...rest]))];
    function valueOf(path) {
      let [value, before] = [0, EDGE];
      for (let place = 0; place <= sentence.length;) {
        const edit = path.find(({ start }) => start === place);
        const own = edit?.words ?? [sentence[place] ?? EDGE];
        value += edit ? paraphraseWeight * edit.logProbability : -1000 * Number(isRare(own[0]));
        own.forEach((word, i) => {
          if (i === 0 || innerBigrams) value += (1 - paraphraseWeight) * bigrams.logProbability(before, word);
          before = word;
        });
        place = edit?.end ?? place + 1;
      }
      return value;
    }
    const found = bestEdits(sentence, editsAt, isRare, bigrams, { paraphraseWeight, innerBigrams });
    expect(valueOf(found)).toBeCloseTo(Math.max(...pathsFrom(0).map(valueOf)), 5);
  }
  const inputs = [fc.array(words(5)), words(5), fc.array(edit), fc.constantFrom(0, 0.5, 1), fc.boolean()];
  await fc.assert(fc.property(...inputs, holds), { seed: 1, numRuns: 200 });
});

test('pivoting gives p(b | a) through the source phrase that both translate', async () => {
  const nouns = { 犬: 'dogs', 猫: 'cats', 鳥: 'birds' };
  const verbs = { 走る: 'run', 歌う: 'sing', 寝る: 'sleep' };
  const pairs = Object.entries(nouns).flatMap(([名詞, noun]) =>
    Object.entries(verbs).map(([動詞, verb]) => ({ source: `${名詞} ${動詞}`, target: `${noun} ${verb}` })),
  );
  pairs.push({ source: '犬 歌う', target: 'hounds sing' });
  const lexicon = await Lexicon.of(pairs.map(({ target }) => target));
  const word = { phrase: 'hounds', paraphrase: 'dogs', probability: 3 / 4 };
  expect(await pivotTable(pairs, lexicon)).toEqual([word]);
  const phrase = { phrase: 'hounds sing', paraphrase: 'dogs sing', probability: 1 / 2 };
  expect(await pivotTable(pairs, lexicon, { phrases: true })).toEqual([word, phrase]);
});

describe('reading a table', () => {
  const folder = mkdtempSync(join(tmpdir(), 'honyaku-table-'));
  afterAll(() => rmSync(folder, { recursive: true }));
  async function read(content, name = 'table') {
    writeFileSync(join(folder, name), content);
    const entries = [];
    for await (const group of readTable(join(folder, name))) entries.push(...group);
    return entries.map(({ phrase, paraphrase, probability }) => `${phrase}>${paraphrase} ${probability.toFixed(2)}`);
  }

  test("takes P(paraphrase | phrase) from either PPDB's features, and passes over rules with gaps", async () => {
    const lines = [
      '[NN] ||| a b ||| c ||| Lex(e|f)=9 p(e|f,LHS)=3 p(e|f)=0.69315 p(f|e)=2 ||| 0-0',
      '[NP] ||| the [NP/NP,1] ||| [NP/NP,1] ||| p(e|f)=1 ||| 0-0',
      '[JJ] ||| d ||| e ||| PPDB2.0Score=4 -logp(e1|e2)=5 -logp(e2|e1,LHS)=3 -logp(e2|e1)=1.20397 ||| 0-0 ||| Equivalence',
      '[JJ] ||| f ||| g ||| -logp(e2|e1)=-0.6 ||| 0-0 ||| Independent',
      '[JJ] ||| h ||| i ||| -logp(e2|e1)=NA ||| 0-0 ||| Independent',
    ];
    expect(await read(gzipSync(lines.join('\n')), 'ppdb.gz')).toEqual(['a b>c 0.50', 'd>e 0.30', 'f>g 1.00']);
  });

  test.each([
    'a b\tc\t0.5\n',
    '\uFEFFMy paraphrases of rare words\r\nphrase\tparaphrase\tprobability\r\n\r\na b\tc\t0.5\t\r\n\t\t\r\n',
    '# From somewhere\na b ||| c ||| .5',
    '"a b","c",0.5\n',
    'a b; c; 0,5\n',
  ])('reads pairs saved as %j', async (content) => expect(await read(content)).toEqual(['a b>c 0.50']));

  test('a pair with no probability holds both ways', async () => {
    expect(await read('1,5\t1.5\n')).toEqual(['1,5>1.5 1.00', '1.5>1,5 1.00']);
    expect(await read('a b\n')).toEqual(['a>b 1.00', 'b>a 1.00']);
  });

  test.each([
    ['a\tb\nc\n', /line 2: it is not a pair/],
    ['a\tb\t4.2\n', /line 1: "4.2" is no probability/],
    ['[NN] ||| a ||| b ||| Lex(e|f)=1\n', /line 1: it has no number for p\(e\|f\)/],
    ['[NN] ||| a ||| b ||| p(e|f)=1\nNN] ||| c ||| d ||| p(e|f)=1\n', /line 2: it is not a pair/],
    ['this is plain text\nand so is this\nand this line too\n', /line 2: it is not a pair/],
    ['from\tto\tp\na\tb\tNaN\n', /line 2: "NaN" is no probability/],
    ['a\tb\t0.5\nc\td\t\n', /line 2: it has 2 columns, and those above have 3/],
    ['', /has no paraphrases/],
    ['\n', /has no paraphrases/],
  ])('refuses %j', (content, message) => expect(read(content)).rejects.toThrow(message));
});
