import { isPipe } from '@honyaku/common/lines';
import { readLocation } from './formats/index.js';
import { languagesOfNames } from './languages.js';
import type { Corpus } from './schema.js';

export async function languagesIn(corpus: Corpus): Promise<string | undefined> {
  if (corpus.file === undefined) return languagesOfNames(corpus.source!, corpus.target!);
  if (isPipe(corpus.file)) return undefined;
  let pair: string | undefined;
  const onOwnLanguages = (tags: string[]) => (pair ??= tags.map((tag) => tag.replace(/\W/g, '_')).join('-'));
  for await (const records of readLocation({ ...corpus, onOwnLanguages })) if (records.length > 0) break;
  return pair;
}

/**
 * The languages of the first corpus that shows its own. Where none are given, reading all the corpora by these keeps
 * files that were written in opposite directions from being mixed.
 */
export async function commonLanguages(corpora: Corpus[]): Promise<string | undefined> {
  if (corpora.length < 2 || corpora.every(({ file }) => file === undefined)) return undefined;
  for (const corpus of corpora) {
    const pair = corpus.languages ?? (await languagesIn(corpus));
    if (pair) return pair;
  }
  return undefined;
}
