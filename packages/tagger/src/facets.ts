import { HonyakuError, isObject } from '@honyaku/common';
import type { ParallelRecord } from '@honyaku/corpus';

/** A value for each facet. */
export type Tags = Record<string, string>;
export type Records = Iterable<ParallelRecord> | AsyncIterable<ParallelRecord>;
type Described = Pick<ParallelRecord, 'fields'>;

const MOST_LISTED = 20;

export function listed(names: readonly string[]): string {
  const more = names.length - MOST_LISTED;
  return names.slice(0, MOST_LISTED).join(', ') + (more > 0 ? ` and ${more} more` : '');
}

export const describeTags = (tags: Tags) =>
  Object.entries(tags)
    .map(([facet, value]) => `${facet}=${value}`)
    .join(' ');

export const agrees = (tags: Tags, wanted: Tags) => Object.keys(wanted).every((facet) => tags[facet] === wanted[facet]);

/** What a corpus's `tags` gave the record. */
export function declaredTags({ fields }: Described): Record<string, unknown> {
  const tags = fields?.tags;
  return isObject(tags) ? tags : {};
}

const own = (values: Record<string, unknown> = {}, key: string) =>
  Object.hasOwn(values, key) ? values[key] : undefined;

/** A record's values, each from its tags or else from the field of that name. A facet with neither is left out. */
export function tagsOf(record: Described, facets: readonly string[]): Tags {
  const tags: Tags = {};
  for (const facet of facets) {
    const value = own(declaredTags(record), facet) ?? own(record.fields, facet) ?? '';
    if (typeof value === 'object')
      throw new HonyakuError('input', `A pair's "${facet}" is a list or an object; give a facet single values.`);
    const text = `${value as string}`.trim();
    if (text) tags[facet] = text;
  }
  return tags;
}

/** A copy of the record with further tags. Those that it has already stay. */
export function withTags<Item extends Described>(record: Item, tags: Tags): Item {
  return { ...record, fields: { ...record.fields, tags: { ...tags, ...declaredTags(record) } } };
}
