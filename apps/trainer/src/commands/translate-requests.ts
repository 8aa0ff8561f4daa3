import { HonyakuError, isHonyakuError } from '@honyaku/common';
import { parseOptions, type Network, type Sentence } from '@honyaku/core-transformer';
import type { Conditions, TranslationRequest } from '@honyaku/corpus';
import { describeTags, tagSetOf, tagsOf } from '@honyaku/tagger';
import { z } from 'zod';

const scalar = z.union([z.string(), z.number(), z.boolean()], 'give text or a number').transform(String);
const side = z.string().optional();
const unread = z.unknown().optional();

/** Some keys of a corpus or an experiment's test set are let through, and any other may be a misspelt condition. */
const lineSchema = z.strictObject({
  source: z.string(),
  tags: z.record(z.string(), scalar).nullish(),
  document: scalar.nullish(),
  context: z.array(z.strictObject({ source: side, target: side })).nullish(),
  direction: z.string().nullish(),
  fields: z.record(z.string(), z.unknown()).nullish(),
  ...{ id: unread, target: unread, references: unread },
});

export const tagsSchema = z
  .array(z.string().regex(/^[^=]+=./s, 'write facet=value, as in style=news'))
  .transform((tags) => tags.map((tag) => /^([^=]+)=(.*)$/s.exec(tag)!.slice(1) as [string, string]))
  .refine((tags) => new Map(tags).size === tags.length, 'it names a facet twice; give each one value')
  .transform((tags) => Object.fromEntries(tags));

function parseLine(line: string): Sentence {
  if (!line.trim()) return { source: '' };
  let value: unknown;
  try {
    value = JSON.parse(line);
  } catch (cause) {
    throw new HonyakuError('input', 'not valid JSON; write one object a line, as in {"source": "…"}.', { cause });
  }
  const parsed = parseOptions(lineSchema, value, (key) => key || 'its keys', 'input');
  const { source, tags, document, context, direction, fields } = parsed;
  const given = Object.entries({ tags, document, context, direction, fields }).filter(([, value]) => value !== null);
  return { source, ...Object.fromEntries(given) };
}

/** Refuses tags that the model lacks, and warns once of each combination that no training pair had. */
function tagChecker(network?: Network): (request: TranslationRequest) => void {
  const tagSet = network && tagSetOf(network);
  const met = new Set<string>();
  return (request) => {
    if (!tagSet) return;
    const tags = tagSet.resolve(request);
    const described = describeTags(tags);
    if (!met.has(described) && !tagSet.wasSeen(tags))
      console.error(`honyaku: no training pair had ${described} together, so these tags may not be obeyed.`);
    met.add(described);
  };
}

/** Gives a function from a line to its request. What a JSON line says wins over the flags' conditions. */
export function requestMaker(
  network: Network | undefined,
  flags: Pick<Conditions, 'tags' | 'direction'>,
  isJson: boolean,
) {
  const check = tagChecker(network);
  if (!isJson) {
    check({ source: '', ...flags });
    return (source: string): TranslationRequest => ({ source, ...flags });
  }
  const tagSet = network && tagSetOf(network);
  tagSet?.resolve(flags);
  const facets = tagSet?.names ?? [];
  return (line: string, place: string): TranslationRequest => {
    try {
      const own = parseLine(line);
      const request = {
        ...own,
        direction: own.direction ?? flags.direction,
        tags: { ...flags.tags, ...tagsOf(own, facets), ...own.tags },
      };
      if (request.source.trim()) check(request);
      return request;
    } catch (cause) {
      throw isHonyakuError(cause) ? new HonyakuError('input', `${place}: ${cause.message}`, { cause }) : cause;
    }
  };
}
