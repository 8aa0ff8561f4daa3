import { HonyakuError } from '@honyaku/common';
import { ProtectingTranslator } from '@honyaku/core-transformer';
import { MAX_PARAPHRASES, translateAndRerank } from '@honyaku/reranker';
import { z } from 'zod';
import type { FlagValues } from '../cli/flags.js';
import { rerankedFlags } from '../cli/rerank.js';
import { parseFlags } from '../config/parse-flags.js';
import { openParaphraser, paraphraserSchema } from '../paraphrasers.js';
import { loadFlagged } from '../plugins.js';
import { readWeighting } from '../reranking/files.js';
import { checkApart, openOutput } from '../reranking/output.js';
import { withRescue } from '../reranking/rescue.js';
import { openScoring, sharedFields } from '../reranking/session.js';
import { checkTranslator } from '../reranking/settings.js';
import { Shelf } from '../reranking/shelf.js';
import { openTranslator } from '../reranking/translators.js';
import { readFlags } from './translate-flags.js';
import { openInput } from './translate-input.js';
import { requestMaker } from './translate-requests.js';

const commandSchema = z
  .strictObject({
    by: z.string('it is missing, and the other flags of reranking need it; give mean, chrf, bleu or a file of weights'),
    paraphrases: z.int().min(1).max(MAX_PARAPHRASES).optional(),
    paraphraser: paraphraserSchema.optional(),
    ...sharedFields,
  })
  .refine(({ paraphrases, paraphraser }) => paraphrases ?? !paraphraser, {
    path: ['paraphrases'],
    error: 'it is missing; say how many paraphrases to make',
  });

const mistake = (message: string) => new HonyakuError('option', message);

/** `translate` with `--rerank`. */
export async function translateReranked([model, ...others]: string[], flags: FlagValues): Promise<void> {
  const settings = parseFlags(commandSchema, rerankedFlags, flags, { translator: { model } });
  const { paraphrases, margin, explain } = settings;
  const { input, search, plugins, execution } = readFlags(flags, model ?? '.');
  const { path, isJson, isHtml, unprotected, documents, independent, shard, direction, tags } = input;
  checkTranslator(settings.translator);
  if (isHtml) throw mistake('Reranking takes each line on its own; give --input-format text, which keeps tags too.');
  if (!model && Object.keys(search).length > 0)
    throw mistake('Only a model has a search; leave out flags such as --beam and --nbest.');
  if (!paraphrases && Number(flags.nbest ?? 1) === 1)
    throw mistake('There is nothing to rerank; give --paraphrase or --nbest.');
  await checkApart(
    [explain],
    [
      path === '-' ? '/dev/stdin' : path,
      settings.by,
      settings.paraphraser?.names,
      settings.paraphraser?.words?.vectors,
    ],
  );
  const by = await readWeighting(settings.by);

  const shelf = new Shelf(await loadFlagged(plugins), execution);
  await withRescue(settings.translator, async (calls, signal) => {
    const network = model === undefined ? undefined : await shelf.networkOf(model);
    const readsContext = network?.plugins.some((plugin) => 'carry' in plugin) ?? false;
    if (documents !== undefined || (!isJson && readsContext !== Boolean(independent))) {
      const cure = readsContext
        ? 'use --independent, or JSON lines with their "context"'
        : 'leave out --documents and --independent';
      throw mistake(`Reranking takes each line on its own; ${cure}.`);
    }
    // Only our own models are told the direction with each line.
    const make = requestMaker(network, { tags, ...(network && { direction }) }, isJson);
    const requestFor = (line: string, place: string) => ({
      ...make(line, place),
      ...(!readsContext && { document: undefined }),
    });
    const { groups, skipped } = await openInput(path, { requestFor, byBlankLines: false, shard });
    const scoring = await openScoring(shelf, settings, { by, languages: direction });
    const plain = await openTranslator(shelf, calls, { others, search, languages: scoring.languages });
    const translator = unprotected ? plain : new ProtectingTranslator(plain);
    const { device, threads } = execution;
    const generators = settings.paraphraser ?? paraphraserSchema.parse({});
    const paraphraser = paraphrases ? shelf.keep(await openParaphraser(generators, { device, threads })) : undefined;
    const onChoices = await openOutput(flags.format === 'jsonl', explain, skipped);
    // A read that is waiting would otherwise outlast Ctrl-C.
    signal?.addEventListener('abort', () => path === '-' && process.stdin.destroy(signal.reason as Error));
    const options = { ...scoring, translator, paraphraser, paraphrases, by, margin, signal, onChoices };
    for await (const requests of groups) await translateAndRerank(requests, options);
  }).finally(() => shelf.dispose());
}
