import { describe, expect, it } from 'vitest';
import { readCorpus } from '@honyaku/corpus';
import { dataFile, hasData } from '../../../tools/test-support.js';
import { failure, scratchFile } from '../../common/test/support.js';
import { pairsOf, readAs } from './support.js';

const languages = 'ja-en';
const unit = (variants) =>
  `<tu>${Object.entries(variants)
    .map(([tag, text]) => `<tuv xml:lang="${tag}"><seg>${text}</seg></tuv>`)
    .join('')}</tu>`;
const tmx = (...units) => `<tmx version="1.4"><header srclang="en-US"/><body>\n${units.join('\n')}\n</body></tmx>`;
const readPairs = async (...args) => pairsOf(await readAs(...args));

describe('TMX', () => {
  const pet = unit({ 'JA-jp': '猫', 'en-US': 'cat' });

  it('matches ja-JP to ja, and otherwise follows the header', async () => {
    expect(await readPairs('a.tmx', tmx(pet), { languages })).toEqual([['猫', 'cat']]);
    expect(await readPairs('a.tmx', tmx(pet))).toEqual([['cat', '猫']]);
  });

  it('prefers the exact region, keeps scripts apart, and passes over units that lack a side', async () => {
    const memory = tmx(
      unit({ 'en-US': 'color', 'en-GB': 'colour', 'zh-TW': '顏色' }),
      unit({ en: 'red', 'zh-CN': '红' }),
    );
    expect(await readPairs('a.tmx', memory, { languages: 'en_GB-zh_Hant' })).toEqual([['colour', '顏色']]);
    expect(await readPairs('a.tmx', memory, { languages: 'en-zh' })).toHaveLength(2);
  });

  it('turns codes into placeholders that agree across the sides', async () => {
    const bold = (text) => `<bpt i="1">&lt;b&gt;</bpt>${text}<ept i="1">&lt;/b&gt;</ept>`;
    const image = '<ph>&lt;img alt="<sub>pic</sub>"&gt;</ph>';
    const memory = tmx(unit({ en: `${bold('Press')} <hi>the</hi> ${image}`, ja: `${image}を${bold('押す')}` }));
    expect(await readPairs('a.tmx', memory)).toEqual([['<1>Press</1> the <2/>', '<2/>を<1>押す</1>']]);
  });

  it('reads CDATA, character references, folded lines, a DOCTYPE and UTF-16', async () => {
    const head = '\uFEFF<?xml version="1.0" encoding="UTF-16"?>\r\n<!DOCTYPE tmx SYSTEM "tmx14.dtd">';
    const bytes = Buffer.from(
      head + tmx(unit({ en: '\r\n  a &amp;\r\n  <![CDATA[<b>]]>\r\n', ja: '&#x732B;' })),
      'utf16le',
    );
    expect(await readPairs('a.tmx', bytes, { encoding: 'utf-16le' })).toEqual([['a & <b>', '猫']]);
  });

  it('resolves no entity, from a file or from the DOCTYPE', async () => {
    for (const definition of [`SYSTEM "file://${scratchFile('other.txt', 'text')}"`, '"text"']) {
      const memory = `<!DOCTYPE tmx [<!ENTITY e ${definition}>]>${tmx(unit({ en: '&e;', ja: '猫' }))}`;
      await expect(readAs('a.tmx', memory)).rejects.toThrow(failure('input', /line 2: .*undefined entity/));
    }
  });

  it.each([
    [tmx(pet, '<tu><tuv></tu>'), {}, /a\.tmx, line 3: not well-formed XML/],
    [tmx(pet).slice(0, -6), {}, /line 3: not well-formed XML \(unclosed tag: tmx\)/],
    [tmx(pet, unit({ en: 'cat', de: 'Katze' })), {}, /line 3: the file has text in .*de; name two languages/],
    [tmx(pet), { languages: 'de-en' }, /holds no de-en pairs, only text in JA-jp, en-US/],
    [tmx(), {}, /holds no pairs/],
    [tmx(unit({ en: '<hi>'.repeat(200), ja: '' })), {}, /nest over 100 deep/],
    ['<html></html>', {}, /<html> starts no known format/],
  ])('refuses case %#', async (content, options, message) => {
    await expect(readAs('a.tmx', content, options)).rejects.toThrow(failure('input', message));
  });
});

describe('XLIFF', () => {
  it('reads 1.2, with its segments, and no suggestion or note', async () => {
    const file = `<xliff version="1.2"><file original="ui" source-language="en-US" target-language="ja-JP"><body>
      <trans-unit id="a"><source><g id="7">Save</g> <x id="3"/></source><target><x id="3"/>を<g id="7">保存</g></target>
        <alt-trans><target>セーブ</target></alt-trans><note>button</note></trans-unit>
      <group translate="no"><trans-unit id="b"><source>ACME</source><target>ACME</target></trans-unit></group>
      <trans-unit id="c"><source>Open</source><target state="needs-translation">Open</target></trans-unit>
      <trans-unit id="d"><source>Hi. Bye.</source>
        <seg-source><mrk mtype="seg" mid="1">Hi.</mrk> <mrk mtype="seg" mid="2">Bye.</mrk></seg-source>
        <target><mrk mtype="seg" mid="2">じゃ。</mrk><mrk mtype="seg" mid="1">やあ。</mrk></target></trans-unit>
    </body></file></xliff>`;
    const records = await readAs('a.sdlxliff', file, { languages });
    expect(pairsOf(records)).toEqual([
      ['<1/>を<2>保存</2>', '<2>Save</2> <1/>'],
      ['', 'Open'],
      ['やあ。', 'Hi.'],
      ['じゃ。', 'Bye.'],
    ]);
    expect(records[0]).toMatchObject({ document: 'ui', fields: { id: 'a' } });
  });

  it('reads 2.0, under any prefix', async () => {
    const file = `<x:xliff xmlns:x="urn:oasis:names:tc:xliff:document:2.0" srcLang="en" trgLang="ja"><x:file id="f"><x:unit id="u">
      <x:originalData><x:data id="d">&lt;br/></x:data></x:originalData>
      <x:segment><x:source><x:pc id="1">A</x:pc><x:ph id="2" dataRef="d"/></x:source><x:target><x:pc id="1">あ</x:pc></x:target></x:segment>
      <x:ignorable><x:source> </x:source></x:ignorable>
      <x:segment><x:source><x:sc id="3"/>B<x:ec startRef="3"/></x:source><x:target>い<x:cp hex="0001"/></x:target></x:segment>
    </x:unit></x:file></x:xliff>`;
    expect(await readPairs('a.xlf', file)).toEqual([
      ['<1>A</1><2/>', '<1>あ</1>'],
      ['<1>B</1>', 'い\u0001'],
    ]);
  });
});

describe("WMT's XML", () => {
  const version = (name, attributes, ...texts) =>
    `<${name} ${attributes}><p>${texts.map((text, i) => `<seg id="${i + 1}">${text}</seg>`).join('')}</p></${name}>`;
  const source = version('src', 'lang="ja"', '猫', '犬');
  const file = `<dataset><collection id="general"><doc id="d1" domain="news">${source}
    ${version('hyp', 'lang="en" system="S"', 'x', 'y')}${version('ref', 'lang="en" translator="A"', 'cat', 'dog')}
    ${version('ref', 'lang="en" translator="B"', 'a cat')}</doc><doc id="suite">${source}</doc></collection></dataset>`;

  it('takes the first reference, and leaves out documents with none', async () => {
    expect(await readAs('a.xml', file)).toEqual([
      { source: '猫', target: 'cat', document: 'd1', fields: { domain: 'news' } },
      { source: '犬', target: 'dog', document: 'd1', fields: { domain: 'news' } },
    ]);
  });

  it('takes the reference that is named, and says what is missing', async () => {
    await expect(readAs('a.xml', file, { reference: 'B' })).rejects.toThrow(/line 1: this segment has no partner/);
    await expect(readAs('a.xml', file, { reference: 'C' })).rejects.toThrow(/holds no pairs with the reference "C"/);
  });
});

it.runIf(hasData())('reads a memory and a localisation file as shipped', async () => {
  expect(await readCorpus({ file: dataFile('formats/tico19.en-zh.tmx.gz') })).toHaveLength(3071);
  const strings = await readCorpus({ file: dataFile('formats/focus-ios.ja.xliff') }, languages);
  expect([strings.length, ...pairsOf(strings)[1]]).toEqual([258, '消去', 'Erase']);
});
