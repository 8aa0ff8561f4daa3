import * as fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { learnBpe } from '@honyaku/subword';
import { awkward, awkwardText, failure, piecesOf, seeded, sentences, trainingText } from './support.js';

const plain = learnBpe([...sentences, ...sentences], { size: 400, reserved: ['<BT>'] });
const tokenizers = {
  'plain sentences': plain,
  'awkward text': learnBpe(trainingText, { size: 600, reserved: ['<BT>'] }),
  nothing: learnBpe([], { size: 300 }),
};

/** A text with some of the offsets between its characters, in any order. */
const segmentedText = awkwardText.chain((text) => {
  const edges = [...text.matchAll(/(?:)/gu)].map(({ index }) => index);
  return fc.tuple(fc.constant(text), fc.array(fc.constantFrom(...edges)));
});

describe.each(Object.entries(tokenizers))('after learning on %s', (_, tokenizer) => {
  it('gives back any text, and never a reserved id', async () => {
    const reserved = [...tokenizer.reserved.values()];
    const property = fc.property(awkwardText, (text) => {
      const ids = tokenizer.encode(text);
      expect(tokenizer.decode(ids)).toBe(text);
      expect(ids.filter((id) => reserved.includes(id))).toEqual([]);
    });
    await fc.assert(property, { ...seeded, examples: ['', ...awkward].map((text) => [text]) });
  });

  it('gives offsets that cover the text with the pieces, and cross no boundary', async () => {
    const property = fc.property(segmentedText, ([text, boundaries]) => {
      const { ids, offsets } = tokenizer.encodeWithOffsets(text, boundaries);
      expect(ids).toEqual(tokenizer.encode(text, boundaries));
      expect(tokenizer.decode(ids)).toBe(text);
      expect(offsets.filter(([start, end]) => boundaries.some((cut) => start < cut && cut < end))).toEqual([]);
      let covered = 0;
      offsets.forEach(([start, end], i) => {
        if (i > 0 && String(offsets[i]) === String(offsets[i - 1])) return; // A later byte of one character.
        expect(start).toBe(covered);
        covered = end;
        expect(tokenizer.decode(ids.filter((_, j) => j === 0 || offsets[j][1] <= end))).toBe(text.slice(0, end));
      });
      expect(covered).toBe(text.length);
    });
    await fc.assert(property, { ...seeded, numRuns: 100 });
  });
});

describe('encode', () => {
  it('cuts a word the same way at the start of a line and after a space', () => {
    expect(piecesOf(plain, 'cat the cat')).toEqual([' cat', ' the', ' cat']);
  });

  it('keeps scripts, punctuation and single digits apart', () => {
    const tokenizer = learnBpe(Array(2).fill("don't東京タワー、1999!?"), { size: 400 });
    expect(piecesOf(tokenizer, "don't東京タワー、1999!?").join('|')).toBe(" don't|東京タワー|、|1|9|9|9|!?");
  });

  it('spells an unseen character in bytes that each span it', () => {
    expect(piecesOf(plain, 'cat😀')).toEqual([' cat', '<0xF0>', '<0x9F>', '<0x98>', '<0x80>']);
    expect(plain.encodeWithOffsets('cat😀').offsets).toEqual([[0, 3], ...Array(4).fill([3, 5])]);
  });

  it('takes a lone surrogate for U+FFFD, even one that it learned on', () => {
    const tokenizer = learnBpe(Array(3).fill('a\uD800b\uDC00'), { size: 300 });
    expect(tokenizer.decode(tokenizer.encode('a\uD800b\uDC00'))).toBe('a\uFFFDb\uFFFD');
    expect(tokenizer.serialize()).not.toMatch(/\\ud[89a-f]/);
  });

  it.each(['猫が来ました', 'a', ' ', '😀'])('handles a line of a million units of %j', (unit) => {
    const line = unit.repeat(1e6 / unit.length);
    const tokenizer = learnBpe([line], { size: 300 });
    expect(tokenizer.decode(tokenizer.encode(line)) === line).toBe(true);
  });

  it('gives the same ids after its cache has overflowed', () => {
    const words = Array.from({ length: 150_000 }, (_, i) => i.toString(26).replace(/\d/g, (d) => 'qrstuvwxyz'[+d]));
    const before = plain.encode(sentences.join(' '));
    expect(plain.decode(plain.encode(words.join(' '))) === words.join(' ')).toBe(true);
    expect(plain.encode(sentences.join(' '))).toEqual(before);
  });

  it.each([-1, 1, 0.5, 4, NaN])('refuses the boundary %d in "😀a"', (offset) => {
    expect(() => plain.encode('😀a', [offset])).toThrow(failure('input', /boundary .* give UTF-16 offsets/));
  });
});

describe('decode', () => {
  it('leaves reserved tokens out, from a typed array too', () => {
    const ids = [plain.bosId, plain.reserved.get('<BT>')!, ...plain.encode('the cat'), plain.eosId, plain.padId];
    expect(plain.decode(Int32Array.from(ids))).toBe('the cat');
  });

  it('turns a broken byte sequence into U+FFFD and keeps its neighbours', () => {
    expect(plain.decode([...plain.encode('cat犬鳥').slice(0, -1), ...plain.encode('the')])).toBe('cat犬\uFFFD the');
  });

  it.each([-1, 0.5, plain.size])('refuses the id %d', (id) => {
    expect(() => plain.decode([id])).toThrow(failure('input', /No piece has the id/));
  });
});

describe('reserved tokens', () => {
  it('have one id each, once', () => {
    const tokenizer = learnBpe(sentences, { size: 300, reserved: ['<BT>', '</s>', '<BT>'] });
    expect(Object.fromEntries(tokenizer.reserved)).toEqual({ '<pad>': 0, '<s>': 1, '</s>': 2, '<BT>': 3 });
    expect([tokenizer.padId, tokenizer.bosId, tokenizer.eosId]).toEqual([0, 1, 2]);
  });

  it('are never learned as pieces, even when they are common words', () => {
    const tokenizer = learnBpe(Array(9).fill('(cat) (cat)'), { size: 300, reserved: ['cat'] });
    expect(tokenizer.encode('(cat)')).not.toContain(tokenizer.reserved.get('cat'));
    expect(tokenizer.decode(tokenizer.encode('(cat)'))).toBe('(cat)');
  });

  it('can be appended to a copy without moving any id', () => {
    const copy = plain.withReserved(['<BT>', '<news>', '<web>', '<news>']);
    expect([...copy.reserved]).toEqual([...plain.reserved, ['<news>', plain.size], ['<web>', plain.size + 1]]);
    expect(copy.size).toBe(plain.size + 2);
    expect(copy.encode('the <news> cat')).toEqual(plain.encode('the <news> cat'));
    expect(plain.reserved.has('<news>')).toBe(false);
  });

  it.each(['', '§', '😀', '<0x41>', '<0xff>', 'a\uD800', ' cat'])('cannot be %j', (token) => {
    expect(() => plain.withReserved([token])).toThrow(failure('option', /Cannot reserve .* such as <tag>/));
  });
});
