import { isObject, type JsonObject } from '@honyaku/common';
import { countLineFeeds } from '@honyaku/common/lines';
import type { ParallelRecord } from '../types.js';
import { askForColumns, layoutOf } from './columns.js';
import type { JsonText } from './json-objects.js';
import { malformed, oneLine, type Groups, type OneFile } from './record.js';

/** One flat object for each pair: BSD lists a document's under `conversation`, and Hugging Face nests a `translation`. */
function pairsIn(object: JsonObject, { file, languages, columns }: OneFile, line: number): JsonObject[] {
  if (Array.isArray(object.conversation)) {
    // Its keys come in either order, and so show no direction.
    if (!languages && !columns)
      throw malformed(file, line, 'either side may be the source; name the languages, as in ja-en');
    const { conversation, id, ...shared } = object;
    return (conversation as JsonObject[]).map((sentence) => ({ document: id, ...shared, ...sentence }));
  }
  if (!isObject(object.translation)) return [object];
  const { translation, ...rest } = object;
  return [{ ...rest, ...translation }];
}

/** Learns the keys of the two sides from the first pair. The keys left over become fields. */
function recordMaker(first: JsonObject, corpus: OneFile, line: number) {
  const { source, target, document, ...renamed } = corpus.columns ?? {};
  const keys = Object.keys(first);
  const sides = Object.entries({ source, target }).filter((entry): entry is [string, string] => entry[1] !== undefined);
  const layout = layoutOf(keys, { ...corpus, columns: Object.fromEntries(sides) });
  if (!layout) throw malformed(corpus.file, line, askForColumns(keys, corpus));
  const [sourceKey, targetKey] = [keys[layout.source], keys[layout.target]];
  const documentKey = String(document ?? (layout.document === undefined ? 'document' : keys[layout.document]));
  const names = new Map(Object.entries(renamed).map(([name, key]) => [String(key), name]));
  const unseen = new Set([...names.keys(), ...(document === undefined ? [] : [documentKey])]);

  function side(pair: JsonObject, key: string, line: number): string {
    const text = pair[key];
    if (typeof text === 'string' || typeof text === 'number' || text === null) return oneLine(String(text ?? ''));
    throw malformed(corpus.file, line, `"${key}" is ${text === undefined ? 'missing' : 'not text'}; mend this record`);
  }
  function make(pair: JsonObject, line: number): ParallelRecord {
    const record: ParallelRecord = { source: side(pair, sourceKey, line), target: side(pair, targetKey, line) };
    for (const key in pair) {
      const value = pair[key];
      unseen.delete(key);
      if (key === sourceKey || key === targetKey || value === null || value === undefined || value === '') continue;
      if (key === documentKey) record.document = typeof value === 'string' ? value : JSON.stringify(value);
      else if (key === 'fields' && isObject(value)) record.fields = { ...record.fields, ...value };
      else if (key !== '__proto__') (record.fields ??= {})[names.get(key) ?? key] = value;
    }
    return record;
  }
  return { make, unseen };
}

function parseObject({ line, text }: JsonText, file: string): JsonObject {
  if (text.startsWith('['))
    throw malformed(file, line, 'expected an object; if the file is one list, set "format" to json');
  let value: unknown;
  try {
    value = JSON.parse(text);
  } catch (error) {
    const { message } = error as Error;
    const linesBefore = countLineFeeds(text, 0, Number(/position (\d+)/.exec(message)?.[1] ?? 0));
    const cause = message.replace(/ in JSON at .*|, (\.{3})?".*/s, '').replace(/\s/g, ' ');
    throw malformed(file, line + linesBefore, `not valid JSON; mend it: ${cause}`);
  }
  if (isObject(value)) return value;
  throw malformed(file, line, 'expected an object, as in {"source": "…", "target": "…"}');
}

export async function* readJson(groups: AsyncIterable<JsonText[]>, corpus: OneFile): Groups {
  let maker: ReturnType<typeof recordMaker> | undefined;
  for await (const objects of groups) {
    const records = [];
    for (const object of objects) {
      for (const pair of pairsIn(parseObject(object, corpus.file), corpus, object.line)) {
        maker ??= recordMaker(pair, corpus, object.line);
        records.push(maker.make(pair, object.line));
      }
    }
    yield records;
  }
  for (const key of maker?.unseen ?? [])
    throw malformed(corpus.file, 1, `no record has the key "${key}"; check "columns"`);
}
