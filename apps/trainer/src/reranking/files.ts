import { existsSync } from 'node:fs';
import { HonyakuError } from '@honyaku/common';
import { readLines } from '@honyaku/common/lines';
import { parseOptions } from '@honyaku/core-transformer';
import { METHODS, weightingSchema, type Method, type Weighting } from '@honyaku/reranker';
import type { z } from 'zod';

const isMethod = (name: string): name is Method => Object.hasOwn(METHODS, name);

/** A method's weights, or those in a file that tuning wrote. */
export async function readWeighting(by: string): Promise<Weighting> {
  if (isMethod(by)) return { weights: METHODS[by] };
  if (!existsSync(by) || existsSync(`${by}/config.json`)) {
    const cure = `use ${Object.keys(METHODS).join(', ')} or a file of weights, and name a reverse model with --backward`;
    throw new HonyakuError('option', `"${by}" is no way to rerank; ${cure}.`);
  }
  return parseJson(weightingSchema, (await readLines(by)).join('\n'), by);
}

function parseJson<Schema extends z.ZodType>(schema: Schema, text: string, place: string): z.output<Schema> {
  let value: unknown;
  try {
    value = JSON.parse(text);
  } catch (cause) {
    throw new HonyakuError('input', `${place}: not valid JSON; give what the earlier command wrote.`, { cause });
  }
  return parseOptions(schema, value, (key) => (key ? `${place}: ${key}` : place), 'input');
}

/** Blank lines are passed over. */
export async function readJsonLines<Schema extends z.ZodType>(
  schema: Schema,
  path: string,
): Promise<z.output<Schema>[]> {
  const lines = await readLines(path);
  return lines.flatMap((line, i) => (line.trim() ? [parseJson(schema, line, `${path}, line ${i + 1}`)] : []));
}
