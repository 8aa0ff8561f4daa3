import { beforeAll, describe, expect, it } from 'vitest';
import { cacheStandInBert } from '../../../tools/stand-in-bert.js';
import { expectOneLine, expectSuccess, honyaku, inFolder, write } from './support.js';

it('names the flag at fault', () =>
  expectOneLine(honyaku(['paraphrase', '--unprotect', 'names'], 'a\n'), /--unprotect: .*numbers/));

describe('with the default model', () => {
  beforeAll(() => cacheStandInBert(inFolder('cache')));

  it('trains vectors, and paraphrases each line with them', () => {
    expectSuccess(honyaku(['vectors', 'train.en', '--out', 'en.bin', '--dimensions', '8', '--threads', '1']));
    const lines = ['Ann  sent 2 letters to {name}.', '', 'a '.repeat(600)];
    const flags = ['-k', '3', '--vectors', 'en.bin', '--names', write('names', '\uFEFFann\r\n\r\n'), '--device', 'cpu'];
    const { stdout, stderr } = expectSuccess(honyaku(['paraphrase', ...flags, '--threads', '1'], lines.join('\r\n')));
    const results = stdout.trimEnd().split('\n').map(JSON.parse);
    expect(results.map(({ source, paraphrases }) => [source, paraphrases.length])).toEqual(
      lines.map((line, n) => [line, n === 0 ? 3 : 0]),
    );
    for (const { text, score, probability, cosine } of results[0].paraphrases) {
      expect(text).toMatch(/^Ann {2}\S+ 2 \S+ \S+ \{name\}\.$/);
      expect([score, cosine === 0]).toEqual([probability + cosine, false]);
    }
    expect(stderr).toMatch(/^honyaku: "a a .* is too long[^\n]+\n$/);
  });
});
