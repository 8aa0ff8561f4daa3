import { existsSync } from 'node:fs';
import { appendFile, readFile, truncate } from 'node:fs/promises';
import { join } from 'node:path';
import { jsonLines } from '../../../reranking/output.js';
import { hashFile } from '../content.js';

const LINES = 'lines.jsonl';
/** Enough to fill the batches, and few enough that a stop loses little. */
const SENTENCES_AT_ONCE = 64;

/** The record of a step that has a line of JSON for each sentence. */
export interface Staged {
  hash: string;
  /** Of its last sitting. */
  cpuSeconds: number;
}

export async function readStage<Line>(folder: string, name = LINES): Promise<Line[]> {
  const lines = (await readFile(join(folder, name), 'utf8')).split('\n').slice(0, -1);
  return lines.map((line) => JSON.parse(line) as Line);
}

/** Writes a line for each item, going on from any that an earlier call finished. */
export async function writeStage<Item, Line>(
  folder: string,
  items: Item[],
  make: (items: Item[]) => Promise<Line[]>,
): Promise<Staged> {
  const [path, usage] = [join(folder, LINES), process.cpuUsage()];
  if (existsSync(path)) await truncate(path, (await readFile(path)).lastIndexOf('\n') + 1);
  const done = existsSync(path) ? (await readStage(folder)).length : 0;
  for (let start = done; start < items.length; start += SENTENCES_AT_ONCE) {
    await appendFile(path, jsonLines(await make(items.slice(start, start + SENTENCES_AT_ONCE))), { flush: true });
  }
  const { user, system } = process.cpuUsage(usage);
  return { hash: await hashFile(path), cpuSeconds: (user + system) / 1e6 };
}
