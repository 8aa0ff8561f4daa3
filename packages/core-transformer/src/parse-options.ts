import { HonyakuError, type ErrorCode } from '@honyaku/common';
import { distance } from 'fastest-levenshtein';
import { z } from 'zod';

/** The known name that `name` is most likely a slip for. A dotted name is compared by its last part. */
export function closestName(name: string, known: string[]): string | undefined {
  const plain = (text: string) => text.toLowerCase().replace(/^.*\.|[-_]/g, '');
  const gap = (candidate: string) => distance(plain(name), plain(candidate));
  return known.filter((candidate) => gap(candidate) <= Math.max(2, name.length / 3)).sort((a, b) => gap(a) - gap(b))[0];
}

/** A schema's keys, then those of its sections as `section.key`, since a key is often put one level too high. */
function keysOf(schema: unknown): string[] {
  if (schema instanceof z.ZodOptional || schema instanceof z.ZodPrefault) return keysOf(schema.unwrap());
  if (!(schema instanceof z.ZodObject)) return [];
  const sections = Object.entries(schema.shape);
  return [
    ...sections.map(([key]) => key),
    ...sections.flatMap(([key, section]) => keysOf(section).map((inner) => `${key}.${inner}`)),
  ];
}

function wording(issue: z.core.$ZodRawIssue): string | undefined {
  if (issue.code === 'invalid_type' && issue.input === undefined) return 'it is missing';
  if (issue.code !== 'unrecognized_keys') return undefined;
  const known = keysOf(issue.inst);
  const meant = closestName(issue.keys[0], known);
  const listed = known.filter((key) => !key.includes('.')).join(', ') || 'none';
  return `unknown key "${issue.keys[0]}"; ${meant ? `did you mean "${meant}"?` : `the keys here are: ${listed}`}`;
}

/** Checks a value against a schema. The error is one line, which `describe` starts, given the path of the fault. */
export function parseOptions<Schema extends z.ZodType>(
  schema: Schema,
  value: unknown,
  describe: (path: string) => string = (path) => path || 'The options',
  code: ErrorCode = 'option',
): z.output<Schema> {
  const result = schema.safeParse(value, { error: wording });
  if (result.success) return result.data;
  // A misspelt key also makes the right one missing, and the misspelling is the better thing to report.
  const issue = result.error.issues.find(({ code }) => code === 'unrecognized_keys') ?? result.error.issues[0];
  const problem = issue.message.replace(/^./, (first) => first.toLowerCase()).replace(/(?<![?.])$/, '.');
  throw new HonyakuError(code, `${describe(issue.path.join('.'))}: ${problem}`);
}
