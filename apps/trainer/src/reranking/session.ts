import { once } from 'node:events';
import { appendFile, writeFile } from 'node:fs/promises';
import { HonyakuError, onFile } from '@honyaku/common';
import { checkOutputs } from '@honyaku/corpus';
import type { Choice, Weighting } from '@honyaku/reranker';
import { z } from 'zod';
import { languagesOf, openScorers, scorerNames, WAYS, waysIn } from './scorers.js';
import { choosingFields, scorerFields, translatorSchema } from './settings.js';
import type { Shelf } from './shelf.js';

/** The keys that `rerank` and `translate --rerank` share. */
export const sharedFields = {
  scorers: z.strictObject(scorerFields).prefault({}),
  translator: translatorSchema.prefault({}),
  explain: z.string().min(1).optional(),
  ...choosingFields,
};

type Shared = z.output<z.ZodObject<typeof sharedFields>>;

interface Purpose {
  by: Weighting;
  languages?: string;
  /** Tuning uses every scorer that there is. */
  tunesWeights?: boolean;
  /** Whether the candidates come with this score. */
  carries?: (way: string) => boolean;
}

/** Opens the scorers that the weights need, and refuses any that they would ignore. */
export async function openScoring(shelf: Shelf, { scorers, translator, lengthPenalty }: Shared, purpose: Purpose) {
  const ways = purpose.tunesWeights ? WAYS : waysIn(purpose.by);
  const names = await scorerNames(shelf, scorers, translator.model);
  const lacking = waysIn(purpose.by).find((way) => !names[way] && !purpose.carries?.(way));
  if (lacking)
    throw new HonyakuError(
      'option',
      `The method needs ${lacking} scores; give --${lacking} or --scorer, or rerank by chrf.`,
    );
  // A tuned weight of 0 is no mistake of the user's.
  const isUsed = (way: string) => purpose.tunesWeights || way in purpose.by.weights;
  const isIdle = (name: string) => (name === 'forward' || name === 'backward' ? !isUsed(name) : !WAYS.some(isUsed));
  const idle = [...Object.keys(scorers), ...(lengthPenalty === undefined ? [] : ['score-length-penalty'])].find(isIdle);
  if (idle) throw new HonyakuError('option', `The method makes no use of --${idle}; leave it out, or rerank by mean.`);
  const languages = purpose.languages ?? (await languagesOf(shelf, scorers, translator.model));
  const scorer = await openScorers(shelf, scorers, { ways, languages, translating: translator.model });
  return { scorer, languages, lengthPenalty };
}

/** Refuses to write over a file that is being read. */
export function checkApart(outputs: (string | undefined)[], inputs: (string | undefined)[]): Promise<void> {
  const given = (paths: (string | undefined)[]) => paths.filter((path) => path !== undefined);
  return checkOutputs(given(outputs), { inputs: given(inputs), overwrite: true });
}

export const jsonLines = (values: readonly unknown[]) => values.map((value) => `${JSON.stringify(value)}\n`).join('');

/** A service may put a line break in a translation, which would shift every later line. */
export const oneLine = (text: string) => text.replace(/[\r\n]+/g, ' ');

/** Gives a function that prints choices as they come. `lines` is how many came before them. */
export async function openOutput(isJson: boolean, explain?: string, lines = 0) {
  if (explain) await onFile('write', explain, () => writeFile(explain, ''));
  return async (choices: Choice[]): Promise<void> => {
    for (const { warnings = [] } of choices) {
      lines++;
      for (const warning of warnings) console.error(`honyaku: line ${lines}: ${warning}.`);
    }
    if (explain) await onFile('write', explain, () => appendFile(explain, jsonLines(choices)));
    const output = isJson ? jsonLines(choices) : choices.map(({ text }) => `${oneLine(text)}\n`).join('');
    if (!process.stdout.write(output)) await once(process.stdout, 'drain');
  };
}
