import { findVerbatim } from '@honyaku/segment';
import * as fc from 'fast-check';
import { parseFragment } from 'parse5';
import { describe, expect, test } from 'vitest';
import { ProtectingTranslator, proseOf } from '../src/index.js';

function wrap(system, format = 'text') {
  const asked = [];
  async function translate(requests) {
    asked.push(...requests);
    return requests.map(({ source }) => ({ text: system(source), score: -1 }));
  }
  const translator = new ProtectingTranslator({ translate }, { format });
  return { asked, translator, one: async (source) => (await translator.translate([source]))[0] };
}

/** It knows a few words, puts the verb last, and cannot copy. */
const WORDS = {
  Tom: 'トム',
  Mary: 'メアリー',
  20: '２０',
  likes: '好き',
  red: '赤い',
  cars: '自動車',
  has: '所有',
  met: '会う',
};
function dictionary(source) {
  const [subject, verb, ...rest] = source.match(/\w+/g) ?? [];
  const words = source.endsWith('.') ? [subject, ...rest, verb] : [subject, verb, ...rest];
  return `${words.flatMap((word) => WORDS[word] ?? []).join('、')}。`;
}
const shout = (source) => source.toUpperCase();

test('text with nothing to protect reaches the translator as it is, and once', async () => {
  const { asked, translator } = wrap(shout);
  const requests = [{ source: ' a man &apos;s hat. 50% off ', document: 'd' }, { source: '' }];
  await translator.translate(requests);
  expect(asked).toEqual(requests);
});

test.each([
  ['{name} likes red cars.', '{name}、赤い、自動車、好き。'],
  ['{a} met https://a.jp/b?c=1.', '{a}、https://a.jp/b?c=1、会う。'],
  ['%s has %d cars.', '%s、%d、自動車、所有。'],
  ['Tom met <name>.', 'トム、<name>、会う。'],
  ['Tom <i>likes</i> <b>red cars</b>.', 'トム、<b>赤い、自動車</b>、<i>好き</i>。'],
  ['<a href="x">{a}</a> likes <b>red <i>cars</i></b>.', '<a href="x">{a}</a>、<b>赤い、<i>自動車</i></b>、好き。'],
  ['{a} likes cars. {b} has cars.', '{a}、自動車、好き。{b}、自動車、所有。'],
  ['https://a.jp {b}', 'https://a.jp {b}'],
])('a model that cannot copy gets the pieces of %s to their places', async (source, text) => {
  const { warnings, ...translation } = await wrap(dictionary).one(source);
  expect([translation.text, warnings]).toEqual([text, undefined]);
});

test.each([
  'It&#39;s a caf&eacute;, 10&nbsp;km away',
  '50% of them say a < b',
  '20%OFF10%還元',
  'eine 5%-Gärung',
  '面白いwww.Tom',
])('%s is ordinary text', async (source) => {
  const { asked, one } = wrap(shout);
  expect([(await one(source)).text, asked]).toEqual([shout(source), [{ source }]]);
});

test.each([
  'See [this](https://a.jp/b), "https://a.jp" or <me@a.jp>.',
  "It is me@a.jp's, at URL:https://a.jp",
  'Save {n}% on v{version}, {width}px wide',
  'Got %d%% of %.1fMB',
  'Hi\\n{first}{last}',
  '{h}:{m} is late',
  '%s: %s: no file. {a} : <b>gone</b>',
])('no space is added to %s', async (source) => {
  expect((await wrap(String).one(source)).text).toBe(source);
});

test('a number that the sentence spells out is not taken for a stand-in', async () => {
  const { one } = wrap((source) => source.replace('二十人が', '20 people buy ').replace(/%d|個/g, ''));
  expect((await one('二十人が%d個')).text).toBe('20 people buy %d');
});

test("a multilingual model's language goes before every sentence", async () => {
  const { asked, one } = wrap((source) => source.replace('>>jpn<< ', ''));
  expect((await one('>>jpn<< Hi {a}! Go <b>home</b>.')).text).toBe('Hi {a}! Go <b>home</b>.');
  expect(asked.map(({ source }) => source)).toEqual(['>>jpn<< Hi {a}!', '>>jpn<< Go home.', '>>jpn<< home']);
});

test('a label stays in front, and the model never sees it', async () => {
  const { asked, one } = wrap(dictionary);
  expect((await one('%s: Tom likes cars.')).text).toBe('%s: トム、自動車、好き。');
  expect(asked).toEqual([{ source: 'Tom likes cars.' }]);
});

test('a model that can copy placeholders is asked once', async () => {
  const { asked, one } = wrap((source) => source.replace('Hello', 'Hallo'));
  expect([(await one('Hello {name}!')).text, asked.length]).toEqual(['Hallo {name}!', 1]);
});

test('a piece that is always lost is put back, with a warning', async () => {
  expect(await wrap(() => 'Guten Tag.').one('Hello {name}!')).toMatchObject({
    text: 'Guten Tag {name}.',
    warnings: [expect.stringMatching(/put back/)],
  });
});

test('placeholders that are filled in order keep it, and numbered ones may move', async () => {
  const { one } = wrap((source) => source.split(' ').reverse().join(' '));
  expect(await one('%s has %d')).toMatchObject({ text: '%s has %d', warnings: [expect.stringMatching(/number them/)] });
  expect(await one('%1$s has %2$d')).toEqual({ text: '%2$d has %1$s', score: -1 });
});

test('only the first try of a sentence counts in its document, also in a stream', async () => {
  const { asked, translator } = wrap(dictionary);
  const request = { source: '{a} likes cars. Tom has <b>cars</b>.', document: 'd', tags: { a: 'b' }, context: [] };
  const [[{ text }]] = await Array.fromAsync(translator.stream([[request]]));
  expect(text).toBe('{a}、自動車、好き。トム、<b>自動車</b>、所有。');
  expect(asked.filter(({ document }) => document).map(({ source, context }) => [source, context])).toEqual([
    ['{a} likes cars.', []],
    ['Tom has cars.', undefined],
  ]);
  expect(asked.every(({ tags }) => tags === request.tags)).toBe(true);
});

describe('HTML', () => {
  test.each([
    [
      '<!doctype html><TITLE>a &amp; b</TITLE>\n<p class=x>c\n d<br/>e</p>',
      '<!doctype html><TITLE>A &amp; B</TITLE>\n<p class=x>C D<br/>E</p>',
    ],
    [
      '<script>a<b>c &amp;</script>d<style>p{}</style><!-- e -->',
      '<script>a<b>c &amp;</script>D<style>p{}</style><!-- e -->',
    ],
    [
      '<pre>a &copy;</pre><p translate=no>b<p>c <img alt="d>e">',
      '<pre>a &copy;</pre><p translate=no>b<p>C <img alt="d>e">',
    ],
    [
      'use <code>a&lt;b</code> or <i class="notranslate">c</i>.',
      'USE <code>a&lt;b</code> OR <i class="notranslate">c</i>.',
    ],
    ['the&nbsp;&lt;em&gt; tag, caf&eacute;', 'THE &lt;em&gt; TAG, CAFÉ'],
    ['see &lt;https://a.jp/?b&amp;c&gt; now', 'SEE &lt; https://a.jp/?b&amp;c &gt; NOW'],
    ['</td><b>a<i>b</b>c</i> d <a href="e', '</td><b>A<i>B</b>C</i> D <a href="e'],
    ['<p translate=no>a</b> c</p>d', '<p translate=no>a</b> c</p>D'],
    ['<i>a</i> <code>b</i>c</br>d</code> e', '<i>A</i> <code>b</i>c</br>d</code> E'],
    ['<div><span translate=no>a</div>b', '<div><span translate=no>a</div>B'],
    ['<a>one</a> | <a>two</a>', '<a>ONE</a> | <a>TWO</a>'],
  ])('%s keeps its markup byte for byte', async (source, text) => {
    expect((await wrap(shout, 'html').one(source)).text).toBe(text);
  });

  test('tags around figures stay around them', async () => {
    const { one } = wrap((source) => source.split(' ').reverse().join(' '), 'html');
    expect((await one('H<sub>2</sub>O costs <b>$20</b> here<sup>[1]</sup> now')).text).toBe(
      'now here<sup>[1]</sup> <b>$20</b> costs H<sub>2</sub>O',
    );
  });

  test("a model's own markup stays text, or is dropped", async () => {
    const { text } = await wrap(() => 'a < b & <script>c</script> <img', 'html').one('<p>x</p>');
    expect(text).toBe('<p>a &lt; b &amp; c &lt;img</p>');
  });

  test('its prose is what a reader sees', () => {
    expect(proseOf('<script>let a</script><p>猫<b>だ</b>{name}', 'html').trim()).toBe('猫だ');
  });

  test.each(['<b>', '</b>', '<b>a</b> b ', 'a {b} ', 'a %s. ', '%s: a ', '<code>', '<p translate=no>', '<a b="'])(
    'a long run of %s comes through',
    async (unit) => {
      const source = unit.repeat(2000);
      expect((await wrap(String, 'html').one(source)).text).toBe(source);
    },
  );
});

describe('whatever a model writes', () => {
  const words = ['cats', 'Tom', '猫', 'は', '20', ' ', ' ', '. ', '。', ', ', 'I like'];
  const pieces = ['{name}', '{{a}}', ' %s ', ' %1$d ', ' https://a.jp/b ', ' me@a.jp '];
  const { nodes } = fc.letrec((tie) => ({
    nodes: fc.array(tie('node'), { maxLength: 6 }).map((all) => all.join('')),
    node: fc.oneof(
      { maxDepth: 3 },
      { weight: 4, arbitrary: fc.constantFrom(...words, ...pieces, '<img src="a">', '<br>') },
      fc
        .tuple(fc.constantFrom('b', 'span', 'em', 'div'), tie('nodes'))
        .map(([name, inner]) => `<${name}>${inner}</${name}>`),
    ),
  }));
  const junk = [
    ...words,
    'トム',
    'Mary',
    '30',
    '{name}',
    '%s',
    '%',
    '{',
    '}',
    '$',
    '<b>',
    '</div>',
    '&',
    'www.x.jp',
    's',
  ];
  const replies = fc.array(
    fc.array(fc.constantFrom(...junk)).map((all) => all.join('')),
    { minLength: 1 },
  );

  /** Each element with its ancestors, as a browser sees them. */
  const pathsIn = (node, path = '') =>
    (node.childNodes ?? [])
      .flatMap((child) =>
        child.tagName ? [`${path}/${child.tagName}`, ...pathsIn(child, `${path}/${child.tagName}`)] : [],
      )
      .sort();
  const piecesIn = (text) =>
    findVerbatim(text)
      .map(({ start, end }) => text.slice(start, end))
      .filter((piece) => /^<|name|\{\{a|%s|%1|a\.jp/.test(piece))
      .sort();

  test.each(['text', 'html'])('each piece of %s comes back once, and each tag in its parent', async (format) => {
    const property = fc.asyncProperty(nodes, replies, async (source, replies) => {
      // With nothing to protect, a model's own placeholders are left alone.
      if (findVerbatim(source).length === 0) return;
      let next = 0;
      const { text } = await wrap(() => replies[next++ % replies.length], format).one(source);
      expect(piecesIn(text)).toEqual(piecesIn(source));
      expect(pathsIn(parseFragment(text))).toEqual(pathsIn(parseFragment(source)));
    });
    await fc.assert(property, { seed: 1, numRuns: 400 });
  });
});
