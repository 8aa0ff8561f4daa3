import { isUtf8 } from 'node:buffer';
import { parseOptions } from '@honyaku/core-transformer';
import { METHODS, weightingSchema, type Method } from '@honyaku/reranker';
import type { HonoRequest } from 'hono';
import { z } from 'zod';
import { isTree, type Tree } from '../config/from-flags.js';
import { refusal } from './refusal.js';

const parseJson = (text: string): unknown => {
  try {
    return JSON.parse(text);
  } catch {
    return text;
  }
};

/** A form has only text, so there these are written as JSON. */
const structured = <Schema extends z.ZodType>(schema: Schema) =>
  z.preprocess((value) => (typeof value === 'string' ? parseJson(value) : value), schema).optional();

const texts = z.union([z.string(), z.array(z.string())], 'give text, or a list of texts');
const count = structured(z.int('give a whole number').min(0));
const method = z.enum(Object.keys(METHODS) as Method[]);

/** Clients send other fields too, which mean something only to other servers. */
const detectSchema = z.object({ q: texts });
const translateSchema = detectSchema.extend({
  source: z.string(),
  target: z.string(),
  format: z.string().default('text'),
  alternatives: count,
  model: z.string().optional(),
  tags: structured(z.record(z.string(), z.union([z.string(), z.number(), z.boolean()]).transform(String))),
  document: structured(z.boolean()),
  context: structured(z.array(z.strictObject({ source: z.string().default(''), target: z.string().default('') }))),
  rerank: structured(z.union([method, weightingSchema], `give ${method.options.join(', ')}, or tuned weights`)),
  paraphrases: count,
});

export type TranslateRequest = ReturnType<typeof parseTranslate>;

const percentDecoded = (bytes: Buffer) =>
  Buffer.from(
    bytes.toString('latin1').replace(/%([\da-f]{2})/gi, (_, hex: string) => String.fromCharCode(parseInt(hex, 16))),
    'latin1',
  );

/** From JSON, or from a form and the query. An empty field counts as missing. */
export async function readFields(request: HonoRequest<string>): Promise<Tree> {
  const type = request.header('content-type') ?? '';
  const isJson = /^application\/(?:[\w.-]+\+)?json\b/i.test(type);
  // Shift_JIS would otherwise be read as replacement characters, and translated.
  const bytes = Buffer.from(await request.arrayBuffer());
  if (!isUtf8(/urlencoded/i.test(type) ? percentDecoded(bytes) : bytes))
    throw refusal('Invalid request: the body is not UTF-8');
  const fields = isJson
    ? parseJson(new TextDecoder().decode(bytes))
    : await request.parseBody({ all: true }).then(
        (form) => ({ ...request.query(), ...form }),
        () => undefined,
      );
  if (!isTree(fields)) throw refusal(`Invalid request: the body is not a valid ${isJson ? 'JSON object' : 'form'}`);
  return Object.fromEntries(Object.entries(fields).filter(([, value]) => value !== null && value !== ''));
}

function parse<Schema extends z.ZodType>(schema: Schema, fields: Tree, required: string[]) {
  const missing = required.find((name) => (fields[name] as unknown[] | undefined)?.length === 0 || !(name in fields));
  if (missing) throw refusal(`Invalid request: missing ${missing} parameter`);
  return parseOptions(schema, fields, (key) => `Invalid request: ${key}`, 'input');
}

export const parseDetect = (fields: Tree) => parse(detectSchema, fields, ['q']);

export function parseTranslate(fields: Tree) {
  const { format, ...request } = parse(translateSchema, fields, ['q', 'source', 'target']);
  if (format !== 'text' && format !== 'html') throw refusal(`${format} format is not supported`);
  return { ...request, format: format === 'html' ? ('html' as const) : ('text' as const) };
}
