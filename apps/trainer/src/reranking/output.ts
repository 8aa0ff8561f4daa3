import { access, appendFile, constants, writeFile } from 'node:fs/promises';
import { dirname } from 'node:path';
import { onFile } from '@honyaku/common';
import { checkOutputs } from '@honyaku/corpus';
import type { Choice } from '@honyaku/reranker';
import { print } from '../standard-streams.js';

/** Refuses, before any work, a file that is being read or that has no folder to be written in. */
export async function checkApart(outputs: (string | undefined)[], inputs: (string | undefined)[]): Promise<void> {
  const given = (paths: (string | undefined)[]) => paths.filter((path) => path !== undefined);
  await checkOutputs(given(outputs), { inputs: given(inputs), overwrite: true });
  for (const path of given(outputs)) await onFile('write', path, () => access(dirname(path), constants.W_OK));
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
    await print(output);
  };
}
