import { HonyakuError } from '@honyaku/common';
import { isBlank, type ParallelRecord } from '@honyaku/corpus';
import { agrees, declaredTags, listed, tagsOf, type Records, type Tags } from './facets.js';
import { taggerSchema, type TaggerOptions } from './options.js';
import { TagSet } from './tag-set.js';

const MAX_COMBINATIONS = 10_000;

/** The facets that are used when none are listed. */
export async function findFacets(records: Records, earlier?: TagSet): Promise<string[]> {
  const facets = new Set(earlier?.names);
  let hasNames = true;
  for await (const record of records) {
    for (const facet in declaredTags(record)) facets.add(facet);
    hasNames &&= record.fields?.corpus !== undefined;
  }
  // Back-translation adds "origin" unasked, which must not switch the corpora's own tag off.
  const isDeclared = [...facets].some((facet) => facet !== 'origin');
  return !isDeclared && hasNames ? [...facets, 'corpus'] : [...facets];
}

function missing(facet: string, { source, fields }: ParallelRecord): HonyakuError {
  const corpus = typeof fields?.corpus === 'string' ? ` of the corpus "${fields.corpus}"` : '';
  const pair = `The pair ${JSON.stringify([...source].slice(0, 30).join(''))}${corpus}`;
  const cure = `give its corpus "tags: { ${facet}: … }", or each of its records a field of that name`;
  return new HonyakuError('input', `${pair} has no value for the facet "${facet}"; ${cure}.`);
}

/** Each combination of values and how many pairs have it, in the order of their first pairs. */
async function countCombinations(records: Records, facets: string[], assumed: Tags) {
  const found = new Map<string, { tags: Tags; pairs: number }>();
  for await (const record of records) {
    if (isBlank(record)) continue;
    const tags = { ...assumed, ...tagsOf(record, facets) };
    const values = facets.map((facet) => (Object.hasOwn(tags, facet) ? tags[facet] : undefined));
    if (values.includes(undefined)) throw missing(facets[values.indexOf(undefined)], record);
    found.getOrInsert(JSON.stringify(values), { tags, pairs: 0 }).pairs++;
    if (found.size <= MAX_COMBINATIONS) continue;
    const cause = `The facets ${listed(facets)} have more than ${MAX_COMBINATIONS} combinations of values`;
    throw new HonyakuError('input', `${cause}; leave out any that differs from pair to pair, such as an id.`);
  }
  if (found.size === 0) throw new HonyakuError('input', 'No pair has text on both sides; give some to tag.');
  return [...found.values()];
}

function checked(options: TaggerOptions) {
  const { data, error } = taggerSchema.safeParse(options);
  if (data?.divisions && Object.keys(data.unmarked).length > 0)
    throw new HonyakuError('option', 'With "divisions" every value is marked; leave "unmarked" out.');
  if (data) return data;
  const [{ path, message }] = error.issues;
  throw new HonyakuError('option', `${['tagger', ...path].join('.')}: ${message}.`);
}

/**
 * Finds the facets' values in records, which it reads twice if no facets are listed. `earlier` is the tag set of a
 * model being fine-tuned: its values stay, and a pair that lacks one of its facets gets its default.
 */
export async function learnTags(records: Records, options: TaggerOptions = {}, earlier?: TagSet): Promise<TagSet> {
  const given = checked(options);
  const names = given.facets ?? (await findFacets(records, earlier));
  if (names.length === 0) {
    const cure = 'give each corpus "tags" or a "name", or list fields under "facets"';
    throw new HonyakuError('option', `There is nothing to tag the pairs with; ${cure}.`);
  }
  // Names that came from the data have not been checked yet.
  const { defaults, unmarked, divisions } = checked({ ...given, facets: names });
  const assumed = tagsOf({ fields: earlier?.stored.defaults }, names);
  const found = await countCombinations(records, names, assumed);
  const facets = names.map((name) => {
    const inherited = earlier?.stored.facets.find((facet) => facet.name === name)?.values ?? [];
    const values = [...new Set([...inherited, ...found.map(({ tags }) => tags[name])])];
    return { name, values, unmarked: unmarked[name] };
  });
  const first = found.find(({ tags }) => agrees(tags, defaults)) ?? found[0];
  const seen = found.toSorted((a, b) => b.pairs - a.pairs).map(({ tags }) => tags);
  const all = [...seen, ...(earlier?.stored.combinations ?? [])].map((tags) => tagsOf({ fields: tags }, names));
  const combinations = [...new Map(all.map((tags) => [JSON.stringify(tags), tags])).values()];
  const tagSet = new TagSet({ facets, divisions, defaults: { ...first.tags, ...defaults }, assumed, combinations });
  tagSet.resolve({ tags: unmarked });
  return tagSet;
}
