import * as fc from 'fast-check';
import type { Tokenizer } from '@honyaku/subword';

export const seeded = { seed: 20, numRuns: 300 };

/** Texts that have broken other tokenizers, and characters from the edges of our own character classes. */
export const awkward = [
  ...[
    '本当？ＯＫ！',
    '👩‍👩‍👧 😀',
    'a\tb',
    'a  b',
    ' a',
    'a ',
    ' ',
    '  ',
    '\n',
    'a\r\n',
    '\0',
    '\uFEFFa',
    '\uFFFD',
    '𠮷野家',
  ],
  ...['▁', '▁a ▁', '<0x41>', '<0xe3>', '<s>', '</s>', '<pad>', '<BT>', 'go\u2028on', '\u0085', '\u3000', 'e\u0301'],
  ...['__proto__', 'constructor', '"\\', "don't", '１２3', 'aaaaaaa', 'あ'.repeat(70), '😀'.repeat(70), '\u{10FFFF}'],
];

const character = fc.string({ unit: 'binary', minLength: 1, maxLength: 1 });
const commonCharacter = fc
  .oneof(fc.nat(0x30ff), fc.integer({ min: 0xff00, max: 0xffa0 }))
  .map((code) => String.fromCodePoint(code));

export const awkwardText = fc
  .array(fc.oneof(fc.constantFrom(...awkward), fc.constantFrom(' ', 'the', 'cat', '猫が'), character, commonCharacter))
  .map((parts) => parts.join(''));

export const sentences = ['the cat sat on the mat', 'the cat ate', '猫が好きです。', '猫が来ました。', 'Is it 1999?'];

/** Everything occurs twice, so that any of it may become a piece. */
export const trainingText = [...sentences, ...awkward].flatMap((text) => [text, text]);

export const piecesOf = (tokenizer: Tokenizer, text: string, boundaries?: number[]) =>
  tokenizer.encode(text, boundaries).map((id) => tokenizer.piece(id));

export const vocabularyOf = (tokenizer: Tokenizer) =>
  Array.from({ length: tokenizer.size }, (_, id) => tokenizer.piece(id));

export { failure } from '../../common/test/support.js';
