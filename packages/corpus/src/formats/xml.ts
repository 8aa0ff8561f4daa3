import { HonyakuError } from '@honyaku/common';
import { streamText } from '@honyaku/common/lines';
import { SaxesParser } from 'saxes';
import type { ParallelRecord } from '../types.js';
import { malformed, MAX_RECORD, type Groups, type OneFile } from './record.js';
import { SidePicker } from './side-picker.js';
import { tmx } from './tmx.js';
import { wmt } from './wmt.js';
import { xliff } from './xliff.js';
import type { Dialect, Element } from './xml-element.js';

const MAX_DEPTH = 100;

function dialectOf({ name, line }: Element, corpus: OneFile, sides: SidePicker): Dialect {
  if (name === 'dataset') return wmt(corpus, sides);
  if (name !== 'tmx' && name !== 'xliff') {
    throw malformed(corpus.file, line, `<${name}> starts no known format; give TMX, XLIFF or a WMT <dataset>`);
  }
  if (corpus.reference === undefined) return (name === 'tmx' ? tmx : xliff)(sides);
  throw new HonyakuError(
    'option',
    `${corpus.file}: "reference" does not apply to ${name.toUpperCase()}; leave it out.`,
  );
}

/** TMX, XLIFF or WMT's XML, by the root element. The parser knows only XML's five entities, and never opens a DTD. */
export async function* readXml(corpus: OneFile): Groups {
  const parser = new SaxesParser();
  const sides = new SidePicker(corpus);
  const open: Element[] = [];
  let records: ParallelRecord[] = [];
  let dialect: Dialect | undefined;
  let unit: Element | undefined;
  let unitStart = 0;

  parser.on('error', ({ message }) => {
    const cause = message.replace(/^\d+:\d+: |\.$/g, '');
    const cure = cause.includes('entity')
      ? 'write the character itself, and & as &amp;'
      : 'mend it, or export it again';
    throw malformed(corpus.file, parser.line, `not well-formed XML (${cause}); ${cure}`);
  });
  parser.on('opentag', ({ name, attributes }) => {
    const element = { name: name.slice(name.indexOf(':') + 1), attributes, children: [], line: parser.line };
    dialect ??= dialectOf(element, corpus, sides);
    if (unit) open.at(-1)!.children.push(element);
    else if (dialect.units.includes(element.name)) [unit, unitStart] = [element, parser.position];
    else dialect.enter?.(element);
    if (open.push(element) > MAX_DEPTH)
      throw malformed(corpus.file, parser.line, `elements nest over ${MAX_DEPTH} deep; close them`);
  });
  for (const event of ['text', 'cdata'] as const) parser.on(event, (text) => unit && open.at(-1)!.children.push(text));
  parser.on('closetag', () => {
    if (open.pop() !== unit || !unit) return;
    for (const record of dialect!.recordsOf(unit, open)) records.push(record);
    unit = undefined;
  });

  let [read, found] = [0, 0];
  for await (const piece of streamText(corpus.file, corpus.encoding)) {
    parser.write(piece);
    read += piece.length;
    if (unit && read - unitStart > MAX_RECORD) {
      throw malformed(corpus.file, unit.line, `<${unit.name}> passes 16 million characters; close it, or part it`);
    }
    found += records.length;
    yield records;
    records = [];
  }
  parser.close();
  if (found === 0 && corpus.reference === undefined) sides.refuseLanguages();
}
