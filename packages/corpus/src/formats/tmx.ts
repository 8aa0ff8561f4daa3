import type { ParallelRecord } from '../types.js';
import { pairOf } from './inline-codes.js';
import type { SidePicker } from './side-picker.js';
import { childrenNamed, textOf, type Dialect } from './xml-element.js';

/** A memory's units are in no order, so they get no document. A unit's id and properties become fields. */
export function tmx(sides: SidePicker): Dialect {
  let usualSource: string | undefined;
  return {
    units: ['tu'],
    enter({ name, attributes }) {
      if (name === 'header') usualSource = attributes.srclang;
    },
    recordsOf(unit) {
      const variants = childrenNamed(unit, 'tuv');
      // Before TMX 1.3 the attribute had no prefix.
      const tags = variants.map(({ attributes }) => attributes['xml:lang'] ?? attributes.lang ?? '');
      const places = sides.pick(tags, unit.line, usualSource);
      if (!places) return [];
      const [source, target] = places.map((place) => childrenNamed(variants[place], 'seg')[0]);
      const record: ParallelRecord = pairOf(source, target);
      if (unit.attributes.tuid) record.fields = { id: unit.attributes.tuid };
      for (const property of childrenNamed(unit, 'prop')) {
        (record.fields ??= {})[property.attributes.type ?? 'prop'] = textOf(property).trim();
      }
      return [record];
    },
  };
}
