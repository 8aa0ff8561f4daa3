import { HonyakuError } from '@honyaku/common';
import type { Paraphraser, Translation, TranslationRequest } from '@honyaku/corpus';
import { z } from 'zod';
import { fromParaphrase, fromTranslation } from './candidates.js';
import { check, checkReply } from './check.js';
import { directionOf } from './forced-decoding.js';
import { checkFeatures } from './measure.js';
import { namesIn, rerank, weightingOf, type RerankOptions } from './rerank.js';
import type { CancellableTranslator } from './translators/managed.js';
import type { CandidateList, Choice } from './types.js';

export interface GatherOptions {
  /** Any alternatives that it gives for a sentence are candidates too. Of a paraphrase, only the best is taken. */
  translator: CancellableTranslator;
  /** Several combine, each giving its own `paraphrases`. */
  paraphraser?: Paraphraser | readonly Paraphraser[];
  /** How many to ask of each paraphraser. The default is 10. */
  paraphrases?: number;
  signal?: AbortSignal;
}

export const MAX_PARAPHRASES = 200;
const DEFAULT_PARAPHRASES = 10;
/** About how many lines go to the translator before any choice is made. */
const GROUP_LINES = 1024;

function generatorsOf({ paraphraser = [], paraphrases }: GatherOptions) {
  const paraphrasers = [paraphraser].flat();
  if (paraphrases !== undefined && paraphrasers.length === 0)
    throw new HonyakuError('option', 'paraphrases: nothing can make them; give a paraphraser.');
  const count = check(z.int().min(1).max(MAX_PARAPHRASES), paraphrases ?? DEFAULT_PARAPHRASES, 'paraphrases');
  return { paraphrasers, count };
}

function requestOf(given: string | TranslationRequest): TranslationRequest {
  if (typeof given === 'string') return { source: given };
  if (given.document === undefined) return given;
  const cause = 'A sentence and its paraphrases cannot all be the next line of a document';
  throw new HonyakuError('input', `${cause}; give each request its "context" in place of "document".`);
}

/** Each sentence's paraphrases, without repeats. */
async function paraphrasesOf(sources: string[], options: GatherOptions): Promise<string[][]> {
  const { paraphrasers, count } = generatorsOf(options);
  const found = new Map(sources.filter((source) => source.trim()).map((source) => [source, new Set<string>()]));
  const asked = [...found.keys()];
  for (const paraphraser of paraphrasers) {
    options.signal?.throwIfAborted();
    checkReply(await paraphraser.paraphrase(asked, count), asked.length, 'The paraphraser').forEach((own, i) => {
      for (const { text } of own.slice(0, count)) if (text !== asked[i] && text.trim()) found.get(asked[i])!.add(text);
    });
  }
  return sources.map((source) => [...(found.get(source) ?? [])]);
}

/** Translates the sentences and their paraphrases, and lists each sentence's candidates. */
export async function gather(
  sentences: readonly (string | TranslationRequest)[],
  options: GatherOptions,
): Promise<CandidateList[]> {
  const requests = sentences.map(requestOf);
  const paraphrases = await paraphrasesOf(
    requests.map(({ source }) => source),
    options,
  );
  const all = requests.flatMap((request, i) => [request, ...paraphrases[i].map((source) => ({ ...request, source }))]);
  const { translator, signal } = options;
  const translations: Translation[] = checkReply(
    await translator.translate(all, { signal }),
    all.length,
    'The translator',
  );
  let next = 0;
  return requests.map(({ source, tags, direction, context }, i) => {
    const plain = translations[next++];
    const reworded = paraphrases[i].map((paraphrase) => fromParaphrase(paraphrase, translations[next++]));
    const given = Object.entries({ tags, direction, context, warnings: plain.warnings }).filter(([, value]) => value);
    return { source, ...Object.fromEntries(given), candidates: [...fromTranslation(plain), ...reworded] };
  });
}

/** Paraphrases each sentence, translates every version, and picks the best. */
export async function translateAndRerank(
  sentences: readonly (string | TranslationRequest)[],
  options: GatherOptions & RerankOptions,
): Promise<Choice[]> {
  const { translator, paraphraser, paraphrases, ...reranking } = options;
  const gathering = { translator, paraphraser, paraphrases, signal: options.signal };
  // Mistakes are found before anything is paid for. Whether the translator gives a score is not yet known.
  const sample = { source: '.', candidates: [{ text: '.', features: { score: 0 } }] };
  checkFeatures(namesIn(weightingOf(reranking)), [sample], reranking);
  for (const request of sentences.map(requestOf)) directionOf(request, reranking);
  const { paraphrasers, count } = generatorsOf(gathering);
  const size = Math.ceil(GROUP_LINES / (1 + count * paraphrasers.length));
  const groups: Choice[][] = [];
  for (let start = 0; start < sentences.length; start += size) {
    groups.push(await rerank(await gather(sentences.slice(start, start + size), gathering), reranking));
  }
  return groups.flat();
}
