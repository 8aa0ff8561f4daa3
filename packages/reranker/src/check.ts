import { HonyakuError, type ErrorCode } from '@honyaku/common';
import { z } from 'zod';

export const languagesSchema = z.string('give them, as in ja-en').regex(/^\w+-\w+$/, 'write two codes, as in ja-en');

/** Checks a value against a schema. The error is one line, which starts with `place`. */
export function check<Schema extends z.ZodType>(
  schema: Schema,
  value: unknown,
  place: string,
  code: ErrorCode = 'option',
) {
  const result = schema.safeParse(value);
  if (result.success) return result.data;
  const [{ path, message }] = result.error.issues;
  throw new HonyakuError(code, `${[place, path.join('.')].filter(Boolean).join(': ')}: ${message}.`);
}

/** A reply of the wrong length would pair every later sentence with another's result. */
export function checkReply<Item>(reply: Item[], asked: number, who: string): Item[] {
  if (Array.isArray(reply) && reply.length === asked) return reply;
  const given = Array.isArray(reply) ? `${reply.length} lines` : 'no list';
  throw new HonyakuError(
    'translator',
    `${who} gave ${given} for ${asked}; it must give one for each, and nothing else.`,
  );
}
