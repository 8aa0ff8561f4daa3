import { inGroups } from '@honyaku/common';
import type { ParallelRecord } from '../types.js';
import { writeTogether, type Safeguards } from './output-files.js';
import { Contents, recordWriter } from './record-writer.js';

const GROUP = 1000;

/** Writes records, which it reads twice, to one file of pairs or to parallel files. */
export async function writeCorpus(
  records: Iterable<ParallelRecord> | AsyncIterable<ParallelRecord>,
  paths: string[],
  { languages, ...safeguards }: Safeguards & { languages?: string },
): Promise<void> {
  const contents = new Contents();
  for await (const record of records) contents.note(record);
  await writeTogether(paths, safeguards, async (append) => {
    const write = await recordWriter(paths, append, contents, languages);
    for await (const group of inGroups(records, GROUP)) await write(group);
  });
}
