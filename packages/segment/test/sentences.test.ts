import { splitSentences } from '@honyaku/segment';
import * as fc from 'fast-check';
import { describe, expect, it } from 'vitest';

describe('splitSentences', () => {
  // Each bar marks a boundary.
  it.each([
    '今日は晴れです。|明日は雨でしょう。',
    '本当？|ＯＫ！|行こう',
    '本当?|はい!|行こう。',
    'えっ！？|まさか。。。|そんな。',
    '「行こう。すぐに。」と彼は言った。|私は頷いた。',
    '「はい。」|「いいえ。」|彼は黙った。',
    '「え？」って聞いた。',
    '会議（来週です。時間は未定。）に出ます。|以上。',
    '「閉じない。|次の文。',
    '円周率は３．１４である．|次に進む．',
    'Yahoo!で調べた。|It worked. |良かった。',
    'It rains. |We stay in!  |Do you? |Yes.',
    'Mr. Smith met Dr. J. K. Jones at 3.30 p.m. on Friday. |They talked.',
    'He moved to the U.S. |The rest stayed.',
    'The U.S. Senate voted, e.g. Tuesday. |See Fig. 3 and No. 5. |No. |Never.',
    'She said "Stop." |He did not. |"Why?" she asked.',
    'Visit example.com/a?b=1 today. |Wait... what? |Fine.',
    '1. Open the box. |2. Take it out.',
    'A title\n|A line\r\n\r\n|Another.\n',
    '\n  Leading space stays. |So does trailing.  ',
  ])('%j', (marked) => {
    expect(splitSentences(marked.replaceAll('|', ''))).toEqual(marked.split('|'));
  });

  it('gives no piece for no text, and one for blank text', () => {
    expect([splitSentences(''), splitSentences(' \n ')]).toEqual([[], [' \n ']]);
  });

  it('splits inside a quotation too long to keep whole', () => {
    expect(splitSentences(`「${'これは文です。'.repeat(50)}」`)).toHaveLength(50);
  });

  it('gives pieces that concatenate to the text, with white space only at their ends', async () => {
    const unit = fc.constantFrom(...'.!?。！．「」()"\' \n\r\t\u3000aB1あと漢😀', 'Mr', 'The ');
    const property = fc.property(fc.string({ unit, maxLength: 40, size: 'max' }), (text) => {
      const pieces = splitSentences(text);
      expect(pieces.join('')).toBe(text);
      for (const piece of pieces.slice(1)) expect(piece).toMatch(/^\S/);
      if (pieces.length > 1) expect(pieces[0]).toMatch(/\S/);
    });
    await fc.assert(property, { seed: 1, numRuns: 3000 });
  });

  it.each(['.', '. ', '「', '「。', '(a.) ', '."', '"', ' ', '\n', 'a.', 'A. '])(
    'gets through a million of %j',
    (unit) => {
      const text = `a.${unit.repeat(1_000_000 / unit.length)}x`;
      expect(splitSentences(text).join('') === text).toBe(true);
    },
  );
});
