import type { Command } from 'commander';
import { number, text, withFlags, type Flag, type FlagValues } from './flags.js';
import { readingFlags } from './reading.js';

const json = text('--json', 'json', 'print the report as JSON');
const overwrite = text('--overwrite', 'overwrite', 'replace files that exist, though never an input');

const corpusFlags: Flag[] = [
  text('--languages <pair>', 'corpus.languages', 'such as ja-en (default: from the names of two files)'),
  ...readingFlags('corpus.'),
  {
    flag: '--set <key=value>',
    key: 'set',
    help: 'any key of a corpus, as in filter.fields.score.min=0.7',
    type: 'list',
  },
  json,
];

export const checkFlags: Flag[] = [
  text('--dev <files...>', 'dev', 'a dev set to look for in the corpus'),
  text('--test <files...>', 'test', 'a test set to look for in the corpus'),
  ...corpusFlags,
];

export const cleanFlags: Flag[] = [
  text('--out <files...>', 'out', 'one .tsv, .csv or .jsonl file, or a source, a target and perhaps document ids'),
  text('--dropped <file>', 'dropped', 'write the dropped pairs here, each with its reason'),
  text('--dev <files...>', 'dev', 'drop pairs that share a sentence with this dev set'),
  text('--test <files...>', 'test', 'the same, for a test set'),
  number('--min-length', 'corpus.filter.minLength', 'the fewest characters on a side'),
  number('--max-length', 'corpus.filter.maxLength', 'the most characters on a side (default: 1000)'),
  number('--max-ratio', 'corpus.filter.maxRatio', 'of the longer side to the shorter (default: 4, or 12 as for ja-en)'),
  number(
    '--min-script',
    'corpus.filter.minScript',
    "the least share of letters in the language's script (default: 0.1)",
  ),
  text('--keep-identical', 'keepIdentical', 'keep pairs whose sides are the same'),
  text('--keep-duplicates', 'keepDuplicates', 'keep every copy of a pair'),
  text('--only', 'only', 'drop only empty pairs and what the flags name, as when converting a format'),
  overwrite,
  ...corpusFlags,
];

export const splitFlags: Flag[] = [
  text('--out <folder>', 'out', 'where train, dev and test go'),
  text('--out-format <format>', 'format', 'parallel, tsv, csv or jsonl (default: as the input, or jsonl)'),
  number('--dev', 'dev', 'pairs, a share below 1, or 0 (default: a twentieth, and at most 2000)'),
  number('--test', 'test', 'the same, for the test set'),
  number('--seed', 'seed', 'chooses the pairs (default: 1)'),
  text('--drop-shared', 'dropShared', 'choose documents freely, and drop copies of their sentences from other parts'),
  overwrite,
  ...corpusFlags,
];

export const tagFlags: Flag[] = [
  text('--out <files...>', 'out', 'one .tsv, .csv or .jsonl file, or a source, a target and perhaps document ids'),
  text('--dev-out <files...>', 'devOut', 'the same, for the dev set'),
  {
    flag: '--set <key=value>',
    key: 'set',
    help: 'any key of the YAML file, as in techniques.tagger.facets=[corpus]',
    type: 'list',
  },
  overwrite,
];

const getFlags: Flag[] = [
  text('--out <folder>', 'out', 'each corpus gets a folder in this one (default: $HONYAKU_DATA)'),
  text('--mirror <url>', 'mirror', 'a server with the same paths as raw.githubusercontent.com'),
  text('--overwrite', 'overwrite', 'replace files whose content differs'),
];

export const dialogueFlags: Flag[] = [
  number('--count', 'dialogues', 'dialogues, of 2 to 8 sentences each (default: 1000)'),
  number('--seed', 'seed', 'chooses them (default: 1)'),
  overwrite,
];

export function declareData(program: Command): void {
  const data = program.command('data').description('check, clean, split, tag or fetch corpora');
  const files = 'one file of pairs, or a source file, a target file and perhaps one of document ids';

  withFlags(data.command('check'), checkFlags)
    .description('report counts, lengths, likely faults, and overlap with dev and test sets')
    .argument('<files...>', `${files}; or a YAML file for honyaku train`)
    .action(async (paths: string[], flags: FlagValues) => {
      await (await import('../commands/data/check.js')).checkCommand(paths, flags);
    });

  withFlags(data.command('clean'), cleanFlags)
    .description('write the pairs that pass the filters, and say what was dropped and why')
    .argument('<files...>', files)
    .action(async (paths: string[], flags: FlagValues) => {
      await (await import('../commands/data/clean.js')).cleanCommand(paths, flags);
    });

  withFlags(data.command('split'), splitFlags)
    .description('part a corpus into train, dev and test, with documents whole and no sentence shared')
    .argument('<files...>', files)
    .action(async (paths: string[], flags: FlagValues) => {
      await (await import('../commands/data/split.js')).splitCommand(paths, flags);
    });

  withFlags(data.command('tag'), tagFlags)
    .description('write a mixture with its tags before each source, to train with another toolkit')
    .argument('<config>', 'a YAML file for honyaku train')
    .action(async (path: string, flags: FlagValues) => {
      await (await import('../commands/data/tag.js')).tagCommand(path, flags);
    });

  withFlags(data.command('dialogues'), dialogueFlags)
    .description('write synthetic Japanese-English dialogues, to try the techniques on')
    .argument('<files...>', 'a .jsonl file, which also holds their tags and trees; or a source file and a target file')
    .action(async (paths: string[], flags: FlagValues) => {
      await (await import('../commands/data/dialogues.js')).dialoguesCommand(paths, flags);
    });

  withFlags(data.command('get'), getFlags)
    .description('fetch public corpora and verify their checksums')
    .argument('[names...]', 'the corpora (default: list them)')
    .action(async (names: string[], flags: FlagValues) => {
      await (await import('../commands/data/get.js')).getCommand(names, flags);
    });
}
