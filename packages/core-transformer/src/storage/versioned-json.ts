import { HonyakuError } from '@honyaku/common';
import type { z } from 'zod';
import { FORMAT_VERSION } from '../model/config.js';
import { parseOptions } from '../parse-options.js';

/** Parses JSON that Honyaku stored at `path`. Its version is read first, as a newer one may differ in any way. */
export function parseVersionedJson<Schema extends z.ZodType>(
  schema: Schema,
  json: string,
  path: string,
  cure = 'train again',
) {
  const damaged = `${path} is damaged or not Honyaku's (copy it again, or ${cure})`;
  let value: { formatVersion?: unknown } | null;
  try {
    value = JSON.parse(json) as typeof value;
  } catch (cause) {
    throw new HonyakuError('model', `${damaged}: it is not JSON.`, { cause });
  }
  const version = value?.formatVersion;
  if (typeof version === 'number' && version > FORMAT_VERSION) {
    const message = `${path} has format version ${version}, and this Honyaku reads up to ${FORMAT_VERSION}; upgrade Honyaku.`;
    throw new HonyakuError('model', message);
  }
  return parseOptions(schema, value, (key) => (key ? `${damaged}: ${key}` : damaged), 'model');
}
