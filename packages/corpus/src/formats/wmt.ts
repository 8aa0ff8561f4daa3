import { malformed, oneLine, type OneFile } from './record.js';
import type { SidePicker } from './side-picker.js';
import { childrenNamed, descendantsNamed, textOf, type Dialect, type Element } from './xml-element.js';

/**
 * WMT's test sets since 2021: each `<doc>` has a `<src>`, a `<ref>` for each translator, and perhaps systems' outputs.
 * Documents with no such reference, as test suites are, are left out.
 */
export function wmt({ file, reference }: OneFile, sides: SidePicker): Dialect {
  const segmentsOf = (side: Element) => descendantsNamed(side, 'seg');
  return {
    units: ['doc'],
    recordsOf(unit) {
      const references = childrenNamed(unit, 'ref').filter(
        ({ attributes }) => reference === undefined || attributes.translator === reference,
      );
      const versions = [...childrenNamed(unit, 'src').slice(0, 1), ...references];
      const places = sides.pick(
        versions.map(({ attributes }) => attributes.lang ?? ''),
        unit.line,
      );
      if (!places) return [];
      const [sources, targets] = places.map((place) => segmentsOf(versions[place]));
      const { id: document = `line ${unit.line}`, ...fields } = unit.attributes;
      const byId = new Map(targets.map((segment, index) => [segment.attributes.id ?? index, segment]));
      return sources.map((segment, index) => {
        const target = byId.get(segment.attributes.id ?? index);
        if (!target) throw malformed(file, segment.line, 'this segment has no partner with its id; mend the document');
        return { source: oneLine(textOf(segment)), target: oneLine(textOf(target)), document, fields };
      });
    },
  };
}
