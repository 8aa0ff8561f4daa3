import { HonyakuError } from '@honyaku/common';
import { formatOf, type Corpus } from '@honyaku/corpus';
import type { FlagValues } from '../cli/flags.js';

/** `4,5,2,score=1` stands for `{ source: 4, target: 5, document: 2, score: 1 }`. */
function parseColumns(list: string): Record<string, string | number> {
  const roles = ['source', 'target', 'document'];
  const entries = list.split(',').map((item): [string, string | number] => {
    const [, role = roles.shift(), column] = /^(?:([^=]*)=)?(.*)$/s.exec(item)!.map((part) => part?.trim());
    if (role && column) return [role, /^\d+$/.test(column) ? Number(column) : column];
    throw new HonyakuError(
      'option',
      `--columns ${list}: write source,target[,document], then any fields as name=column.`,
    );
  });
  return Object.fromEntries(entries);
}

/** Puts the reading flags into the form that a YAML file would give them. */
export function withParsedReading(values: FlagValues): FlagValues {
  const { columns, separator } = values;
  return {
    ...values,
    ...(typeof columns === 'string' && { columns: parseColumns(columns) }),
    // A tab is hard to type.
    ...(separator === '\\t' && { separator: '\t' }),
  } as FlagValues;
}

/**
 * Reading flags hold for a dev or test set too: the encoding always, and the others if its file is of the corpus's kind.
 * Otherwise `--columns 2,1` would turn only one of them round.
 */
export function readLike(set: Corpus, corpus: Corpus, values: FlagValues): Corpus {
  const isAlike = formatOf({ file: set.file }) === formatOf({ file: corpus.file });
  const keys = isAlike ? (['encoding', 'format', 'columns', 'separator'] as const) : (['encoding'] as const);
  const shared = keys.filter((key) => values[key] !== undefined).map((key) => [key, corpus[key]] as const);
  return { ...Object.fromEntries(shared), ...set };
}
