import { text, type Flag } from './flags.js';

/** How to read a corpus, for every command that is given one by flags. `at` is the corpus's key, with its dot. */
export const readingFlags = (at: string): Flag[] => [
  text('--format <format>', `${at}format`, "tsv, csv, jsonl, json or xml (default: by the file's ending, or tsv)"),
  text('--columns <list>', `${at}columns`, 'names or numbers of the source, target and document, as in 4,5,2,score=1'),
  text('--separator <text>', `${at}separator`, 'between columns, as in "|||"'),
  text('--encoding <name>', `${at}encoding`, 'such as shift_jis or utf-16le (default: utf-8)'),
];
