import { writeFile } from 'node:fs/promises';
import { corpusBleu, corpusChrf, suitableTokenizer } from '@honyaku/bleu';
import { onFile } from '@honyaku/common';
import { gather, MAX_PARAPHRASES, measure, oracle, rerank, translateAndRerank, tune } from '@honyaku/reranker';
import { scoringFields, type Choice, type GatherOptions } from '@honyaku/reranker';
import { z } from 'zod';
import type { FlagValues } from '../cli/flags.js';
import { rerankFlags } from '../cli/rerank.js';
import { executionFields } from '../config/execution.js';
import { parseFlags } from '../config/parse-flags.js';
import { readAlongside } from '../experiment/file/test-set.js';
import { loadFlagged } from '../plugins.js';
import { readWeighting } from '../reranking/files.js';
import { checkApart, openOutput } from '../reranking/output.js';
import { withRescue } from '../reranking/rescue.js';
import { openScoring, sharedFields } from '../reranking/session.js';
import { Shelf } from '../reranking/shelf.js';
import { openTranslator } from '../reranking/translators.js';
import { readInput } from './rerank-input.js';

const path = z.string().min(1).optional();

const commandSchema = z
  .strictObject({
    ...{ source: path, nbest: path, candidates: path, paraphrases: path, tune: path, by: path },
    languages: scoringFields.languages,
    references: z.array(z.string()).default([]),
    marginOnly: z.boolean().optional(),
    format: z.enum(['text', 'jsonl']).optional(),
    ...sharedFields,
    ...executionFields,
  })
  .superRefine((given, context) => {
    const fault = (key: string, message: string) => context.addIssue({ code: 'custom', path: [key], message });
    const isOracle = given.by === 'oracle';
    if ((given.tune || isOracle) && given.references.length === 0)
      fault('references', 'it is missing, and tuning and the oracle need it');
    if (given.marginOnly && !given.tune) fault('marginOnly', 'it is for --tune; leave it out');
    if (given.tune && isOracle) fault('tune', 'the oracle has no weights; leave it out');
    if (given.margin !== undefined && (given.tune || isOracle))
      fault('margin', 'tuning and the oracle take none; leave it out');
    if (!given.paraphrases && Object.keys(given.translator).length > 0)
      fault('paraphrases', 'it is missing, and a translator has nothing else to translate');
  });

const tokenizerOf = (references: string[][], languages?: string) =>
  suitableTokenizer(references[0], languages?.split('-')[1]);

function report(choices: Choice[], references: string[][], languages?: string): void {
  const tokenize = tokenizerOf(references, languages);
  const rows = {
    plain: choices.map(({ candidates }) => candidates[0].text),
    chosen: choices.map(({ text }) => text),
    oracle: oracle(choices, references, { tokenize }).map(({ text }) => text),
  };
  for (const [name, lines] of Object.entries(rows)) {
    const scores = [corpusBleu(lines, references, { tokenize }), corpusChrf(lines, references)];
    console.error([name.padEnd(6), ...scores.map(({ name, score }) => `${name} ${score.toFixed(2)}`)].join('  '));
  }
  console.error(
    `${choices.filter(({ chosen }) => chosen > 0).length} of ${choices.length} lines differ from the plain translation.`,
  );
}

export async function rerankCommand(systems: string[], flags: FlagValues): Promise<void> {
  const settings = parseFlags(commandSchema, rerankFlags, flags);
  const { source, nbest, candidates, paraphrases, explain, margin, marginOnly, plugins, device, threads, eager } =
    settings;
  await checkApart(
    [explain, settings.tune],
    [...systems, ...settings.references, source, nbest, candidates, paraphrases, settings.by],
  );
  const input = await readInput(systems, settings);
  const references = await Array.fromAsync(settings.references, (file) =>
    readAlongside(file, input.sources.length, 'the source'),
  );
  const carries = (way: string) =>
    'lists' in input && input.lists.some((list) => list.candidates[0]?.features?.[way] !== undefined);
  const method = settings.by ?? (Object.keys(settings.scorers).length > 0 || carries('backward') ? 'mean' : 'chrf');
  let by = await readWeighting(method === 'oracle' ? 'bleu' : method);

  const shelf = new Shelf(await loadFlagged(plugins), { device, threads, eager });
  await withRescue(settings.translator, async (calls, signal) => {
    const tunesWeights = settings.tune !== undefined && !marginOnly;
    const scoring = await openScoring(shelf, settings, { by, languages: settings.languages, tunesWeights, carries });
    const { languages } = scoring;
    const gathering = async (): Promise<GatherOptions> => ({
      translator: await openTranslator(shelf, calls, { languages }),
      ...('paraphraser' in input && { paraphraser: input.paraphraser, paraphrases: MAX_PARAPHRASES, signal }),
    });
    const listsOf = async () => ('lists' in input ? input.lists : gather(input.sources, await gathering()));
    const onChoices = await openOutput(settings.format === 'jsonl', explain);

    let choices: Choice[];
    if (method === 'oracle') {
      choices = oracle(await listsOf(), references, { tokenize: tokenizerOf(references, languages) });
      await onChoices(choices);
    } else if (settings.tune !== undefined) {
      const [file, lists] = [settings.tune, await measure(await listsOf(), scoring)];
      by = await tune(lists, references, { by, languages, marginOnly });
      await onFile('write', file, () => writeFile(file, `${JSON.stringify(by, null, 2)}\n`));
      choices = await rerank(lists, { by, languages, onChoices });
    } else if ('lists' in input) choices = await rerank(input.lists, { ...scoring, by, margin, onChoices });
    else
      choices = await translateAndRerank(input.sources, { ...scoring, ...(await gathering()), by, margin, onChoices });
    if (references.length > 0) report(choices, references, languages);
  }).finally(() => shelf.dispose());
}
