import { HonyakuError } from '@honyaku/common';
import { streamLines } from '@honyaku/common/lines';
import { parseOptions } from '@honyaku/core-transformer';
import type { z } from 'zod';

/** The values in a file of JSON lines. One that is `growing` may end in half a line. */
export async function* readJsonLines<Schema extends z.ZodType>(path: string, schema: Schema, { growing = false } = {}) {
  let number = 0;
  let broken: HonyakuError | undefined;
  for await (const lines of streamLines(path)) {
    for (const line of lines) {
      const damaged = `${path} is damaged at line ${++number} (copy it again)`;
      if (!line.trim()) continue;
      if (broken) throw broken;
      let value: unknown;
      try {
        value = JSON.parse(line);
      } catch (cause) {
        broken = new HonyakuError('input', `${damaged}: it is not JSON.`, { cause });
        continue;
      }
      yield parseOptions(schema, value, (key) => (key ? `${damaged}: ${key}` : damaged), 'input');
    }
  }
  if (broken && !growing) throw broken;
}
