import { expect, it } from 'vitest';
import { findVerbatim } from '../src/index.js';

const found = (text, wanted) =>
  findVerbatim(text).map(({ kind, start, end }) => (kind === wanted ? text.slice(start, end) : kind));

it.each([
  ['See https://a.jp/b?c=1&d=%2s#e.', ['https://a.jp/b?c=1&d=%2s#e']],
  ['(at www.a.com/x), or HTTP://A.COM!', ['www.a.com/x', 'HTTP://A.COM']],
  [
    'https://en.wikipedia.org/wiki/Go_(game) "ftp://b/café"',
    ['https://en.wikipedia.org/wiki/Go_(game)', 'ftp://b/café'],
  ],
  ['詳細はhttps://a.jpを見て、https://a.jp/wiki/東京タワーへ。', ['https://a.jp', 'https://a.jp/wiki/東京タワー']],
  ['Write to a.b+c@mail.example.org.', ['a.b+c@mail.example.org']],
  ['Awww. It is 3://4, @home.', []],
])('finds the addresses in %s', (text, urls) => expect(found(text, 'url')).toEqual(urls));

it('finds placeholders, and leaves ordinary signs alone', () => {
  const placeholders =
    '{name}|{}|{0}|{名前}|{x:.2f}|{n, number}|{{ user.name }}|${x}|%{x}|%s|%1$d|%(name)s|%.2f|%d%%|%@|%NAME%|$HOME|<b>|</b>|<br />|<a href="x y">|<0>|&amp;|&#39;'.split(
      '|',
    );
  expect(found(placeholders.join(' and '), 'placeholder')).toEqual(placeholders);
  expect(found('%sさん、%d件', 'placeholder')).toEqual(['%s', '%d']);
  expect(found('%dMB, %1$.1fkm, 0%d', 'placeholder')).toEqual(['%d', '%1$.1f', '%d']);
  expect(findVerbatim('50% of $5 & 100%sure; a < b > c; x<y and z>w; {a set of words}')).toEqual([]);
});

it.each(['a', '{', '{a', '<a b=', '%1', 'a@', 'a.', '%A'])('does not stall on a long run of %s', (unit) =>
  expect(findVerbatim(unit.repeat(100_000))).toEqual([]),
);
