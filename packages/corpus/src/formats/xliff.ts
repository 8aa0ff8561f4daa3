import { TextTable } from '../select/text-table.js';
import { pairOf } from './inline-codes.js';
import type { SidePicker } from './side-picker.js';
import { childrenNamed, descendantsNamed, type Dialect, type Element } from './xml-element.js';

type Segment = [source?: Element, target?: Element];

/** Tools often fill such a target with a copy of the source. */
const UNTRANSLATED = ['new', 'needs-translation'];

const markedSegments = (side?: Element) =>
  side ? descendantsNamed(side, 'mrk').filter(({ attributes }) => attributes.mtype === 'seg') : [];

function segmentsOf(unit: Element): Segment[] {
  const sidesOf = (holder: Element): Segment => [
    childrenNamed(holder, 'source')[0],
    childrenNamed(holder, 'target')[0],
  ];
  if (unit.name === 'unit') return childrenNamed(unit, 'segment').map(sidesOf);
  const [source, given] = sidesOf(unit);
  const target = UNTRANSLATED.includes(given?.attributes.state ?? '') ? undefined : given;
  // XLIFF 1.2 marks the sentences of a paragraph in a second copy of its source.
  const [sources, targets] = [childrenNamed(unit, 'seg-source')[0], target].map(markedSegments);
  if (sources.length === 0 || targets.length === 0) return [[source, target]];
  const byId = new Map(targets.map((segment) => [segment.attributes.mid, segment]));
  return sources.map((segment) => [segment, byId.get(segment.attributes.mid)]);
}

/** XLIFF 1.2 and 2. Each `<file>` is a document, and a segment that is not translated yet has an empty side. */
export function xliff(sides: SidePicker): Dialect {
  const names = new TextTable();
  let files = 0;
  let tags = ['', ''];
  let document: string | undefined;
  return {
    units: ['trans-unit', 'unit'],
    enter({ name, attributes }) {
      if (name === 'xliff') tags = [attributes.srcLang ?? '', attributes.trgLang ?? ''];
      if (name !== 'file') return;
      if (attributes['source-language']) tags = [attributes['source-language'], attributes['target-language'] ?? ''];
      document = attributes.original ?? attributes.id ?? 'file';
      files++;
      if (names.repeats(document)) document += ` (${files})`;
    },
    recordsOf(unit, ancestors) {
      const places = sides.pick(tags, unit.line);
      const translate =
        unit.attributes.translate ?? ancestors.findLast((outer) => outer.attributes.translate)?.attributes.translate;
      if (!places || translate === 'no') return [];
      const { id } = unit.attributes;
      return segmentsOf(unit).map((segment) => ({
        ...pairOf(segment[places[0]], segment[places[1]]),
        document,
        ...(id && { fields: { id } }),
      }));
    },
  };
}
