import * as fc from 'fast-check';
import { beforeAll, describe, expect, test } from 'vitest';
import { parseTokenizer, SentencePieceTokenizer } from '@honyaku/subword';
import { askOracle, hasPython } from '../../../tools/test-support.js';
import { awkward, awkwardText, seeded } from '../../subword/test/support.js';
import { readSegmentation } from '../src/exchange/marian/sentencepiece-file.js';
import { records } from './support.js';

const corpus = records.slice(0, 600).flatMap(({ source, target }) => [source, target]);
const texts = [
  '',
  'ｶﾞｷﾞ ㍿ ﬁn ½',
  'a\u200b \u200bb',
  ...awkward,
  ...corpus.slice(0, 200),
  ...(await fc.sample(awkwardText, { seed: 1, numRuns: 1000 })),
];
const kinds = {
  usual: {},
  'byte fallback and symbols of its own': { byte_fallback: true, user_defined_symbols: ['<BT>', 'cat'] },
  'no normalisation': { normalization_rule_name: 'identity', remove_extra_whitespaces: false, add_dummy_prefix: false },
  bpe: { model_type: 'bpe' },
};

describe.runIf(hasPython())('a SentencePiece model', () => {
  let answers;
  beforeAll(() => {
    const options = Object.values(kinds).map((kind) => ({ vocab_size: 600, pad_id: 3, ...kind }));
    answers = askOracle('sentencepiece_ids.py', { corpus, texts, options });
  }, 120_000);

  async function tokenizerOf({ file, pieces }) {
    const segmentation = await readSegmentation(Buffer.from(file, 'base64'), 'x.spm');
    const model = { ...segmentation, pieces, reserved: pieces.slice(0, 4), start: '<pad>' };
    return parseTokenizer(new SentencePieceTokenizer(model).serialize());
  }

  test.each(Object.keys(kinds).slice(0, 3))('gives the ids of the original: %s', async (kind) => {
    const answer = answers[Object.keys(kinds).indexOf(kind)];
    const tokenizer = await tokenizerOf(answer);
    expect(texts.filter((text, i) => String(tokenizer.encode(text)) !== String(answer.ids[i])).slice(0, 5)).toEqual([]);
    expect(corpus.map((text) => tokenizer.decode(tokenizer.encode(text)).replace(/\W/g, ''))).toEqual(
      corpus.map((text) => text.replace(/\W/g, '')),
    );
  });

  test('has offsets in the text as given, and keeps to boundaries', async () => {
    const tokenizer = await tokenizerOf(answers[1]);
    const text = '  Ｉ  ｶﾞ';
    const spans = tokenizer.encodeWithOffsets(text).offsets.map((span) => text.slice(...span));
    expect([...new Set(spans.filter(Boolean))]).toEqual(['Ｉ', ' ', 'ｶﾞ']);
    const property = fc.property(fc.constantFrom(...corpus), fc.nat(), (line, at) => {
      const cut = at % line.length;
      const { ids, offsets } = tokenizer.encodeWithOffsets(line, [cut]);
      expect(offsets.filter(([start, end]) => start < cut && cut < end)).toEqual([]);
      expect(offsets.map((span) => line.slice(...span)).at(-1)).toBe(line.slice(offsets.at(-1)[0]));
      expect(tokenizer.decode(ids)).toBe(line.normalize('NFKC'));
    });
    await fc.assert(property, seeded);
  });

  test('takes further reserved tokens, which text never gives', async () => {
    const plain = await tokenizerOf(answers[0]);
    const tokenizer = parseTokenizer(plain.withReserved(['<tag>']).serialize());
    expect([tokenizer.size, tokenizer.reserved.get('<tag>')]).toEqual([plain.size + 1, plain.size]);
    expect(tokenizer.encode('<tag> </s>')).toEqual(plain.encode('<tag> </s>'));
    expect(tokenizer.decode([plain.size, tokenizer.eosId])).toBe('');
  });

  test('of another kind, or damaged, is refused', async () => {
    await expect(tokenizerOf(answers[3])).rejects.toThrow(/not a unigram model/);
    for (const file of ['', answers[0].file.slice(0, 5001), btoa('{"a": 1}')])
      await expect(tokenizerOf({ ...answers[0], file })).rejects.toThrow(/x.spm is damaged/);
    const { model } = JSON.parse((await tokenizerOf(answers[0])).serialize());
    for (const change of [{ scores: [['a']] }, { rules: '/AAAAAAA' }, { start: '?!' }, { extra: 1 }, { reserved: [] }])
      expect(() => parseTokenizer(JSON.stringify({ model: { ...model, ...change } }))).toThrow(
        /tokenizer file is damaged/,
      );
  });
});
