import { HonyakuError } from '@honyaku/common';
import { ModelTranslator, ProtectingTranslator } from '@honyaku/core-transformer';
import type { Translation } from '@honyaku/corpus';
import type { FlagValues } from '../cli/flags.js';
import { settleExecution } from '../config/execution.js';
import { whyCpu } from '../config/why-cpu.js';
import { loadFlagged, loadModelWith } from '../plugins.js';
import { print } from '../standard-streams.js';
import { readFlags } from './translate-flags.js';
import { openInput, openWhole } from './translate-input.js';
import { requestMaker } from './translate-requests.js';

/** `index` counts the lines from 0. */
type Format = (translation: Translation, index: number) => string;

const formats = {
  text: ({ text }) => `${text}\n`,
  jsonl: (translation) => `${JSON.stringify(translation)}\n`,
  /** The n-best list of Moses and Marian, with no feature scores. */
  nbest: (best, index) =>
    [best, ...(best.alternatives ?? [])].map(({ text, score }) => `${index} ||| ${text} ||| ${score}\n`).join(''),
} satisfies Record<string, Format>;

export async function translateCommand(folders: string[], flags: FlagValues): Promise<void> {
  const { input, format, search, plugins, execution } = readFlags(flags, folders[0]);
  const own = await loadFlagged(plugins);
  const models = await Promise.all(folders.map((folder) => loadModelWith(folder, own)));
  const translator = new ModelTranslator(models, search, await settleExecution(execution, whyCpu(models, search)));
  const { path, isJson, isHtml, unprotected, documents, independent, shard, ...conditions } = input;
  const { network } = models[0];
  const readsContext = network.plugins.some((plugin) => 'carry' in plugin);
  if (!readsContext && (independent || (documents !== undefined && !shard))) {
    throw new HonyakuError(
      'option',
      `This model reads no context; leave --${independent ? 'independent' : 'documents'} out.`,
    );
  }
  const byBlankLines = readsContext && !isJson && !independent;
  const requestFor = requestMaker(network, conditions, isJson);
  const opened = await (isHtml ? openWhole : openInput)(path, { requestFor, documents, byBlankLines, shard });
  const outer = unprotected ? translator : new ProtectingTranslator(translator, { format: isHtml ? 'html' : 'text' });
  // Lines are numbered in the whole file, so that shards' n-best lists join too.
  let lines = opened.skipped;
  try {
    for await (const translations of outer.stream(opened.groups)) {
      const output = translations.map((translation) => {
        const place = isHtml ? '' : `line ${lines + 1}: `;
        for (const warning of translation.warnings ?? []) console.error(`honyaku: ${place}${warning}.`);
        return formats[format](translation, lines++);
      });
      await print(output.join(''));
    }
  } catch (error) {
    // Lines that were read ahead, and a read that is still waiting, would keep the process alive.
    if (path === '-') process.stdin.destroy();
    await translator.dispose();
    throw error;
  }
}
