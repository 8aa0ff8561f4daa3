import { join } from 'node:path';
import { HonyakuError } from '@honyaku/common';
import { downloadCorpus, publicCorpora, type DownloadOptions, type PublicCorpus } from '@honyaku/corpus';
import { runJob } from './run-job.js';

const terms = ({ credit, licence, repository }: PublicCorpus) =>
  `  by ${credit}; licence: ${licence}; https://github.com/${repository}`;

function corpusNamed(name: string): PublicCorpus {
  const found = publicCorpora.find((corpus) => corpus.name === name.toLowerCase());
  if (found) return found;
  const known = publicCorpora.map((corpus) => corpus.name).join(', ');
  throw new HonyakuError('option', `No corpus is named "${name}"; choose from ${known}.`);
}

export async function getCommand(names: string[], options: Partial<DownloadOptions>): Promise<void> {
  if (names.length === 0) {
    for (const corpus of publicCorpora) console.log(`${corpus.name}: ${corpus.description}\n${terms(corpus)}`);
    return;
  }
  const corpora = names.map(corpusNamed);
  const out = options.out ?? process.env.HONYAKU_DATA;
  if (!out) throw new HonyakuError('option', 'No folder is named for the corpora; give --out, or set HONYAKU_DATA.');
  const onFile = (path: string, fetched: boolean) => console.error(`${fetched ? 'Fetched' : 'Already have'} ${path}`);
  for (const corpus of corpora) {
    await runJob(downloadCorpus(corpus, { ...options, out, onFile }));
    console.log(`${corpus.name} is in ${join(out, corpus.name)}\n${terms(corpus)}`);
  }
}
