import { HonyakuError, inGroups } from '@honyaku/common';
import { readLines } from '@honyaku/common/lines';
import { directionFor, MAX_POSITIONS } from '@honyaku/core-transformer';
import { formatConllu } from '@honyaku/corpus';
import { ModelParser } from '@honyaku/syncsyntax';
import { z } from 'zod';
import type { FlagValues } from '../cli/flags.js';
import { treesFlags } from '../cli/trees.js';
import { executionFields, settleExecution } from '../config/execution.js';
import { parseFlags } from '../config/parse-flags.js';
import { loadFlagged, loadModelWith } from '../plugins.js';
import { inputAt, print, STANDARD_INPUT } from '../standard-streams.js';
import { isUnspacedJapanese, parseWords, spaceWords, spansOf, wordsOf } from './align-words.js';
import { tagsSchema } from './translate-requests.js';

const LINES_AT_ONCE = 512;

const commandSchema = z.strictObject({
  input: z
    .strictObject({ path: z.string().default('-'), direction: z.string().optional(), tags: tagsSchema.optional() })
    .prefault({}),
  split: z.enum(['auto', 'spaces', 'japanese']).default('auto'),
  ...executionFields,
});

export async function treesCommand(folder: string, flags: FlagValues): Promise<void> {
  const { input, split, plugins, ...execution } = parseFlags(commandSchema, treesFlags, flags);
  const { path, direction, tags } = input;
  const model = await loadModelWith(folder, await loadFlagged(plugins));
  const parser = new ModelParser(model, { direction }, await settleExecution(execution, 'parsing is little work'));
  const tokenizer = model.network.tokenizers[directionFor(model.network, { direction }).input];

  const name = path === '-' ? STANDARD_INPUT : path;
  const lines = await readLines(inputAt(path));
  const long = lines.findIndex((line) => tokenizer.encode(line.trim()).length >= MAX_POSITIONS);
  if (long >= 0) {
    const cause = `it has more than ${MAX_POSITIONS - 1} tokens`;
    throw new HonyakuError('input', `${name}, line ${long + 1}: ${cause}; put one sentence on each line.`);
  }
  const spaced = spaceWords(
    lines,
    split === 'auto' ? (isUnspacedJapanese(lines) ? 'japanese' : 'spaces') : split,
    name,
  );
  for await (const group of inGroups(lines.keys(), LINES_AT_ONCE)) {
    const requests = group.map((index) => {
      const words = split === 'auto' ? parseWords(spaced[index]) : wordsOf(spaced[index]);
      return { source: lines[index], words: spansOf(lines[index], words), tags };
    });
    // CoNLL-U has no empty sentence, so each is named by its line.
    const trees = (await parser.parse(requests)).map((arcs, i) =>
      arcs.length > 0 ? formatConllu(group[i] + 1, lines[group[i]], arcs) : '',
    );
    await print(trees.join(''));
  }
  await parser.dispose();
}
