import * as fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { learnBpe, parseTokenizer, Preparation } from '@honyaku/subword';
import { askOracle, hasPython } from '../../../tools/test-support.js';
import { awkward, awkwardText, failure, piecesOf, seeded, trainingText } from './support.js';

const plain = learnBpe(trainingText, { size: 600 });
const tokenizer = plain.withPreparation(new Preparation(['lowercase', 'nfkc']));
/** Characters that join, part or change length when they are normalised or lower-cased. */
const changing = [
  'ｶ',
  'ﾞ',
  '㍿',
  'ﬁ',
  'İ',
  'Σ',
  'Α',
  '\u0301',
  '\u0323',
  'ㄱ',
  'ㅏ',
  '\u11a8',
  'ำ',
  '¨',
  '\u0b47',
  '\u0b3e',
  '𝐀',
];
const text = fc
  .array(fc.oneof(awkwardText, fc.constantFrom(...changing)), { maxLength: 6 })
  .map((parts) => parts.join(''));

describe('a tokenizer with preparation', () => {
  it('encodes the prepared text, with offsets that cover the text as given', async () => {
    const property = fc.property(text, (given) => {
      const prepared = given.normalize('NFKC').toLowerCase();
      const { ids, offsets } = tokenizer.encodeWithOffsets(given);
      expect([ids, tokenizer.encode(given)]).toEqual([plain.encode(prepared), ids]);
      let reached = 0;
      for (const [start, end] of offsets) {
        expect(start <= reached && reached <= end).toBe(true);
        reached = end;
      }
      expect(reached).toBe(given.length);
    });
    await fc.assert(property, seeded);
  });

  it('gives each piece the characters that it came from', () => {
    const given = 'ﬁ ＴＨＥ ｶﾞ Cat';
    const spans = tokenizer.encodeWithOffsets(given).offsets.map((span) => given.slice(...span));
    expect([...new Set(spans)]).toEqual(['', 'ﬁ', ' ＴＨＥ', ' ', 'ｶﾞ', ' Cat']);
    expect(piecesOf(tokenizer, '㍿ ＴＨＥ', [3]).slice(-3).join('|')).toMatch(/t\|he$|t\|h\|e$/);
  });

  it('keeps it in its file, and when tokens are reserved', () => {
    const mecab = () => [1];
    const saved = plain
      .withPreparation(new Preparation(['nfkc', 'mecab'], mecab))
      .withReserved(['<x>'])
      .serialize();
    const loaded = parseTokenizer(saved, { mecab });
    expect(loaded.serialize()).toBe(saved);
    expect(loaded.encode('ｔｈｅ')).toEqual(plain.encode('the', [1]));
    expect(() => parseTokenizer(saved).encode('the')).toThrow(failure('option', /give it a "mecab" function/));
    expect(() => parseTokenizer(saved.replace('NFKC', 'NFD'))).toThrow(failure('model', /"normalizer" is not one/));
  });

  it.runIf(hasPython())('gives the ids of Hugging Face tokenizers', () => {
    const texts = [...awkward, ...changing, 'The ＣＡＴ ｶﾞ Éﬁ', '㍿ İ ½'];
    const answer = askOracle<any>('hf_tokenizers.py', { tokenizer: tokenizer.serialize(), texts, ids: [] });
    expect(answer.encoded).toEqual(texts.map((each) => tokenizer.encode(each)));
  });
});
