import { access, writeFile } from 'node:fs/promises';
import { HonyakuError, inGroups, onFile, repeatable } from '@honyaku/common';
import { isPipe, readLines, streamLines } from '@honyaku/common/lines';
import { checkOutputs, mixCorpora } from '@honyaku/corpus';
import { describeRareWords, formatEntry, Lexicon, pivotTable, RareWordsTally, type Texts } from '@honyaku/paraphrase';
import { z } from 'zod';
import type { FlagValues } from '../cli/flags.js';
import { rareWordsFlags } from '../cli/rare-words.js';
import { parseFlags } from '../config/parse-flags.js';
import { flatMapped } from '../preludes/records.js';
import { learnRewriter, rareWordsSchema } from '../rare-words.js';
import { print } from '../standard-streams.js';

const LINES_AT_ONCE = 1024;

const path = z.string().min(1).optional();
const commandSchema = rareWordsSchema.extend({
  source: path,
  writeTable: path,
  report: path,
  overwrite: z.boolean().optional(),
});

/** The text is read three times, so a pipe's is kept. */
async function openLines(file: string): Promise<Texts> {
  if (isPipe(file)) return readLines(file);
  return repeatable(async function* () {
    for await (const lines of streamLines(file)) yield* lines;
  });
}

const save = (file: string, content: string | string[]) => onFile('write', file, () => writeFile(file, content));

export async function rareWordsCommand(target: string, flags: FlagValues): Promise<void> {
  const settings = parseFlags(commandSchema, rareWordsFlags, flags);
  const { table, source, names, keep, phrases, writeTable, report, overwrite } = settings;
  if ((table === undefined) === (source === undefined))
    throw new HonyakuError(
      'option',
      'Paraphrases come from a table or a parallel corpus; give one of --table and --source.',
    );
  if (writeTable && table)
    throw new HonyakuError(
      'option',
      '--write-table saves a table that is made here; give --source in place of --table.',
    );
  const inputs = [target, source, table, names].filter((file) => file !== undefined);
  for (const file of inputs) await onFile('read', file, () => access(file));
  await checkOutputs([writeTable ?? [], report ?? []].flat(), { inputs, overwrite });

  const pairs = source === undefined ? undefined : await mixCorpora([{ source, target }]);
  const targets = pairs ? flatMapped(pairs, (pair) => pair.target) : await openLines(target);
  const lexicon = await Lexicon.of(targets, { keep });
  const rewriter = await learnRewriter(targets, lexicon, settings, async () => {
    const entries = await pivotTable(pairs!, lexicon, { phrases });
    if (writeTable) await save(writeTable, entries.map(formatEntry));
    return entries;
  });

  const tally = new RareWordsTally(rewriter);
  for await (const lines of inGroups(targets, LINES_AT_ONCE)) {
    const rewritings = lines.map((line) => rewriter.rewrite(line));
    for (const rewriting of rewritings) tally.add(rewriting);
    await print(rewritings.map(({ text }) => `${text}\n`).join(''));
  }
  console.error(describeRareWords(tally.report()));
  if (report) await save(report, `${JSON.stringify(tally.report(), null, 2)}\n`);
}
