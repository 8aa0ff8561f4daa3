import { z } from 'zod';

type Json = z.core.JSONSchema.JSONSchema;

export interface TableOptions {
  /** Keys that the text above the table accounts for. */
  omit?: string[];
  /** Dotted keys whose values have a section of their own, with a link to it. */
  links?: Record<string, string>;
}

const NAMES: Record<string, string> = {
  string: 'text',
  integer: 'whole number',
  boolean: '`true`, `false`',
  object: 'map',
  null: '`null`',
};

const code = (value: unknown) =>
  `\`${typeof value === 'string' ? value : JSON.stringify(value).replaceAll('"', '').replace(/[,:]/g, '$& ')}\``;

function rangeOf({ minimum, exclusiveMinimum, maximum, exclusiveMaximum }: Json): string {
  const bounds = { from: minimum, above: exclusiveMinimum, 'up to': maximum, below: exclusiveMaximum };
  // zod bounds every integer by the largest safe one.
  const stated = Object.entries(bounds).filter(
    ([, bound]) => typeof bound === 'number' && Math.abs(bound) < Number.MAX_SAFE_INTEGER,
  );
  return stated
    .map(([word, bound]) => ` ${word} ${bound!.toLocaleString('en')}`)
    .join(',')
    .replace(/(from \S+), up/, '$1');
}

function valuesOf(json: Json): string {
  if (json.anyOf) return json.anyOf.map(valuesOf).join(', or ');
  if (json.enum ?? 'const' in json) return (json.enum ?? [json.const]).map(code).join(', ');
  if (json.type === 'array') return `list: ${valuesOf(json.items as Json)}`;
  return (
    [json.type!]
      .flat()
      .map((type) => NAMES[type] ?? type)
      .join(', or ') + rangeOf(json)
  );
}

/** An empty list or map is the same as none. */
const isStated = (value: unknown) =>
  value !== undefined && (typeof value !== 'object' || Object.keys(value!).length > 0);

function rowsOf({ properties = {}, required = [] }: Json, options: TableOptions, prefix = ''): string[][] {
  return Object.entries(properties as Record<string, Json>).flatMap(([name, json]) => {
    const key = prefix + name;
    if (options.omit?.includes(key)) return [];
    const link = options.links?.[key];
    const inner = link ? [] : rowsOf(json, options, `${key}.`);
    if (json.description === undefined) {
      if (inner.length > 0) return inner;
      throw new Error(`The key "${key}" has no description; give its schema one with .describe().`);
    }
    // A default that is worked out later, and so is not in the schema, ends the description.
    const [meaning, worked] = json.description.split('. Default: ');
    const usual = worked ?? (isStated(json.default) ? code(json.default) : required.includes(name) ? 'required' : '');
    return [[code(key), link ?? valuesOf(json), usual, meaning], ...inner];
  });
}

/** A Markdown table of a schema's keys, as a user writes them. */
export function tableOf(schema: z.ZodType, options: TableOptions = {}): string {
  const header = ['Key', 'Values', 'Default', 'Meaning'];
  const rows = rowsOf(z.toJSONSchema(schema, { io: 'input' }), options);
  return [header, header.map(() => '---'), ...rows].map((cells) => `| ${cells.join(' | ')} |`).join('\n');
}
