import { basename } from 'node:path';
import { HonyakuError } from '@honyaku/common';
import { readLines } from '@honyaku/common/lines';
import type { Paraphraser } from '@honyaku/corpus';
import { fromSystems, MAX_PARAPHRASES, readNbest, type CandidateList } from '@honyaku/reranker';
import { z } from 'zod';
import { readAlongside } from '../experiment/file/test-set.js';
import { readJsonLines } from '../reranking/files.js';

const candidateSchema = z.object({
  text: z.string(),
  origin: z.string().optional(),
  paraphrase: z.string().optional(),
  count: z.number().positive().optional(),
  features: z.record(z.string(), z.number()).optional(),
});

const listSchema = z.object({
  source: z.string(),
  direction: z.string().optional(),
  unscored: z.boolean().optional(),
  candidates: z
    .array(z.preprocess((given) => (typeof given === 'string' ? { text: given } : given), candidateSchema))
    .min(1),
});

const paraphrasedSchema = z.object({
  source: z.string(),
  paraphrases: z.array(z.object({ text: z.string() })).max(MAX_PARAPHRASES),
});

interface Files {
  source?: string;
  nbest?: string;
  candidates?: string;
  paraphrases?: string;
}

/** Candidates that are made, or paraphrases that are still to be translated. */
export type Input = { sources: string[] } & ({ lists: CandidateList[] } | { paraphraser: Paraphraser });

const mistake = (message: string) => new HonyakuError('option', message);

/** By their files' names, so that weights which were tuned on one folder's files fit another's. */
async function readSystems(paths: string[], sources: string[]): Promise<CandidateList[]> {
  const names = paths.map((path) => basename(path).replace(/\.gz$/i, ''));
  const keys = new Set(names).size === names.length ? names : paths;
  if (new Set(keys).size < keys.length) throw mistake('A system is given twice; give each once.');
  const systems = await Array.fromAsync(paths, (path) => readAlongside(path, sources.length, 'the source'));
  return fromSystems(
    sources,
    systems.map((lines, i) => ({ name: keys[i], lines })),
  );
}

export async function readInput(systems: string[], { source, nbest, candidates, paraphrases }: Files): Promise<Input> {
  if (
    [systems[0], nbest, candidates, paraphrases].filter((given) => given !== undefined).length !== 1 ||
    systems.length === 1
  ) {
    throw mistake("Give one kind of candidates: two or more systems' files, --nbest, --candidates or --paraphrases.");
  }
  if ((candidates ?? paraphrases) !== undefined && source !== undefined)
    throw mistake('That file has its sources; leave --source out.');
  if (candidates !== undefined) {
    const lists = await readJsonLines(listSchema, candidates);
    return { sources: lists.map((list) => list.source), lists };
  }
  if (paraphrases !== undefined) {
    const lines = await readJsonLines(paraphrasedSchema, paraphrases);
    const known = new Map(lines.map((line) => [line.source, line.paraphrases]));
    const paraphrase = (sentences: readonly string[]) => Promise.resolve(sentences.map((one) => known.get(one)!));
    return { sources: lines.map((line) => line.source), paraphraser: { paraphrase } };
  }
  if (source === undefined) throw mistake('--source: it is missing; give the sentences that were translated.');
  const sources = await readLines(source);
  return {
    sources,
    lists: nbest === undefined ? await readSystems(systems, sources) : await readNbest(nbest, sources),
  };
}
