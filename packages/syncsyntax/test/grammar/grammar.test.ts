import { Random } from '@honyaku/common';
import { describe, expect, test } from 'vitest';
import { alignedTrees } from '../../src/grammar/aligned-trees.js';
import { spansOf } from '../../src/grammar/distances.js';
import { readGrammar } from '../../src/grammar/grammar-files.js';
import { learnGrammar } from '../../src/grammar/learn.js';
import { Sample } from '../../src/grammar/sample.js';
import { chooseSplitting, wordEnds, wordsAt } from '../../src/grammar/words.js';
import { syntaxSchema } from '../../src/index.js';
import { repeatable } from './support.js';

const keepNothing = (_, __, make) => make();
const SPACES = { source: 'spaces', target: 'spaces' };

/** Subject, object and verb become subject, verb and object, and a noun may have adjectives, which the target puts last. */
function invented(count, seed) {
  const random = new Random(seed);
  const word = (kind) => `${kind}${random.below(12)}`;
  const phrase = () => [...(random.below(2) ? [word('a')] : []), word('n')];
  return Array.from({ length: count }, () => {
    const [subject, object, verb] = [phrase(), phrase(), word('v')];
    const target = [...subject.toReversed(), verb, ...object.toReversed()].map((each) => `t${each}`);
    return { source: [...subject, ...object, verb].join(' '), target: target.join(' ') };
  });
}

const files = await learnGrammar(repeatable(invented(600, 1)), keepNothing);

describe('the grammar', () => {
  test('parses either side of unseen pairs alone, into the phrases that move together', () => {
    const { source, target } = readGrammar(files);
    const phrases = ({ rules }, text) => spansOf(rules.parse(text.split(' '))).map(String);
    expect(phrases(source, 'a1 n2 a3 n4 v5')).toEqual(['0,5', '0,2', '2,5', '2,4']);
    expect(phrases(source, 'n2 a3 n4 v5')).toEqual(['0,4', '1,4', '1,3']);
    expect(phrases(target, 'tn2 ta1 tv5 tn4 ta3')).toEqual(['0,5', '0,2', '2,5', '3,5']);
    expect(source.rules.parse(['𠮷', '', '!', 'unseen'])).toHaveLength(3);
    expect(source.rules.parse([])).toEqual([]);
  });

  test('refuses damaged files', () => {
    const flipped = Uint8Array.from(files['grammar.bin']);
    flipped[100] ^= 1;
    const damages = [{ 'grammar.bin': flipped }, { 'grammar.bin': undefined }, { 'grammar.json': Buffer.from('{"a') }];
    for (const damage of damages) expect(() => readGrammar({ ...files, ...damage })).toThrow(/is damaged.*copy/);
  });

  test('cannot be learned from pairs that have no links', async () => {
    const blank = repeatable([{ source: 'a', target: ' ' }]);
    await expect(learnGrammar(blank, keepNothing)).rejects.toThrow(/could be aligned; give more pairs/);
  });
});

test('a blank or endless pair has no tree, and trees that are cached need no aligner', async () => {
  const odd = [{ source: '', target: 'tn1' }, { source: 'n1 '.repeat(3000), target: 'tn1' }]; // prettier-ignore
  const records = [...odd, ...invented(200, 2)];
  const kept = new Map();
  const keep = async (_, { first }, make) => kept.get(first) ?? kept.set(first, await make()).get(first);
  let readings = 0;
  const counted = { [Symbol.asyncIterator]: () => (readings++, repeatable(records)[Symbol.asyncIterator]()) };
  async function trees() {
    const found = [];
    for await (const { tree } of alignedTrees(counted, SPACES, keep)) found.push(tree);
    return found;
  }
  const first = await trees();
  expect(first.map(Boolean)).toEqual(records.map((_, index) => index >= odd.length));
  expect(readings).toBe(2);
  expect(await trees()).toEqual(first);
  expect(readings).toBe(3);
});

test('a sample keeps within its size, and is drawn from the whole corpus', () => {
  const sample = new Sample(1000);
  for (let index = 0; index < 20_000; index++)
    sample.offer({ source: 'a', target: 'b', repeated: index % 2 === 1 }, () => index);
  const drawn = [...sample];
  expect(drawn.length).toBeLessThanOrEqual(500);
  expect(drawn.filter((index) => index % 2 === 1)).toEqual([]);
  for (const half of [0, 1])
    expect(drawn.filter((index) => Math.floor(index / 10_000) === half).length).toBeGreaterThan(180);
});

test.each([
  ['spaces', "Don't  stop, Ｍr.\u3000Ito!", ['don', "'t", 'stop', ',', 'mr', '.', 'ito', '!']],
  ['spaces', '彼 は つら い 人生 を 送 っ た 。', '彼 は つら い 人生 を 送 っ た 。'.split(' ')],
  ['japanese', '東京へ行った。\u3000Ａ', ['東京', 'へ', '行っ', 'た', '。', 'a']],
  ['chinese', '我们去北京abc。', ['我', '们', '去', '北', '京', 'abc', '。']],
])('text is split at %s words', (splitting, text, words) => {
  expect(chooseSplitting([text])).toBe(splitting);
  expect(wordsAt(text, wordEnds(text, splitting))).toEqual(words);
});

test('options that would do nothing are refused', () => {
  const faultOf = (options) => syntaxSchema.safeParse({ method: 'distance', ...options }).error?.issues[0].message;
  const unread = { embedding: 'none', positions: false };
  expect(faultOf(unread)).toBeUndefined();
  expect(faultOf({ ...unread, sourceTrees: 'alignments' })).toMatch(/reads no distances/);
  expect(faultOf({ ...unread, classWeight: 0, squaredWeight: 0, rankWeight: 0 })).toMatch(/nothing uses/);
});
