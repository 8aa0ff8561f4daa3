import { HonyakuError } from '@honyaku/common';
import type { ParallelRecord } from '@honyaku/corpus';
import { z } from 'zod';
import { agrees, declaredTags, listed, tagsOf, type Tags } from './facets.js';

/** A model has room for a prefix of 24 tokens, some of which other techniques may need. */
const MAX_TAGS = 16;

const tags = z.record(z.string(), z.string());
const storedSchema = z.strictObject({
  facets: z.array(z.strictObject({ name: z.string(), values: z.array(z.string()), unmarked: z.string().optional() })),
  divisions: z.boolean(),
  defaults: tags,
  /** What a training pair that lacks a facet is taken to have: the defaults of the model that was fine-tuned. */
  assumed: tags,
  /** Those that training saw, the commonest first. */
  combinations: z.array(tags),
});

type Stored = z.output<typeof storedSchema>;
type Facet = Stored['facets'][number];

/** Other toolkits split at spaces, so a token holds none. */
const escaped = (value: string) => value.replace(/[\s<>%]/g, encodeURIComponent);

/** The facets of one model, their values, and the tokens that stand for them. */
export class TagSet {
  readonly names: string[];
  private readonly known: Map<string, Set<string>>;

  constructor(readonly stored: Stored) {
    this.names = stored.facets.map(({ name }) => name);
    this.known = new Map(stored.facets.map(({ name, values }) => [name, new Set(values)]));
    const length = stored.facets.reduce((total, facet) => total + (stored.divisions ? divisionsOf(facet) : 1), 0);
    if (length > MAX_TAGS) {
      const cure = stored.divisions ? 'divide at most 5 values, or leave "divisions" out' : 'list fewer facets';
      throw new HonyakuError('option', `Each sentence would get more than ${MAX_TAGS} tags; ${cure}.`);
    }
    this.resolve({ tags: stored.defaults });
  }

  static parse(json: string): TagSet {
    try {
      return new TagSet(storedSchema.parse(JSON.parse(json)));
    } catch (cause) {
      throw new HonyakuError('model', "The model's tags.json is damaged; copy the whole folder again.", { cause });
    }
  }

  serialize(): string {
    return `${JSON.stringify(this.stored, null, 2)}\n`;
  }

  withDefaults(defaults: Tags): TagSet {
    return new TagSet({ ...this.stored, defaults: { ...this.stored.defaults, ...defaults } });
  }

  /** Every token that a sentence may get. */
  get tokens(): string[] {
    return [...new Set(this.stored.facets.flatMap((facet) => facet.values.flatMap((v) => this.tokensOf(facet, v))))];
  }

  /**
   * A value for every facet: from `tags`, or else from the record's fields, or else from `fallback`. An unknown tag is
   * refused. A mere field asks for nothing, so one with an unknown value, as in a held-out pair, is passed over.
   */
  resolve(sentence: { tags?: Tags } & Pick<ParallelRecord, 'fields'>, fallback = this.stored.defaults): Tags {
    const found = Object.entries(tagsOf(sentence, this.names)).filter(
      ([facet, value]) => this.known.get(facet)!.has(value) || Object.hasOwn(declaredTags(sentence), facet),
    );
    const given = { ...fallback, ...Object.fromEntries(found), ...sentence.tags };
    for (const facet of new Set([...Object.keys(given), ...this.names])) {
      const values = this.known.get(facet);
      if (!values) throw new HonyakuError('input', `There is no facet "${facet}"; use one of: ${listed(this.names)}.`);
      if (values.has(given[facet])) continue;
      const cause = `No training pair has the tag ${facet}=${given[facet] ?? ''}`;
      throw new HonyakuError('input', `${cause}; use one of: ${listed([...values])}.`);
    }
    return Object.fromEntries(this.names.map((facet) => [facet, given[facet]]));
  }

  /** Whether some training pair had all these values at once. */
  wasSeen(tags: Tags): boolean {
    return this.stored.combinations.some((seen) => agrees(seen, tags));
  }

  /** The tokens that go before a sentence with the given values, as `resolve` returns them. */
  prefix(tags: Tags): string[] {
    return this.stored.facets.flatMap((facet) => this.tokensOf(facet, tags[facet.name]));
  }

  private tokensOf(facet: Facet, value: string): string[] {
    if (!this.stored.divisions) return value === facet.unmarked ? [] : [`<${facet.name}=${escaped(value)}>`];
    // Division n sets apart the values whose bits are in n. The first has no bit, so none is another's mirror image.
    const bit = (1 << facet.values.indexOf(value)) >> 1;
    return Array.from({ length: divisionsOf(facet) }, (_, n) => `<${facet.name}#${n + 1}=${(n + 1) & bit ? 1 : 0}>`);
  }
}

const divisionsOf = ({ values }: Facet) => 2 ** (values.length - 1) - 1;
