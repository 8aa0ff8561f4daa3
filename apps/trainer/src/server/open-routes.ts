import { existsSync } from 'node:fs';
import { basename, resolve } from 'node:path';
import { HonyakuError } from '@honyaku/common';
import { anyCarries, BatchingTranslator, ModelScorer, searchSchema } from '@honyaku/core-transformer';
import { tagSetOf } from '@honyaku/tagger';
import type { FlagValues } from '../cli/flags.js';
import { readFlags } from '../commands/translate-flags.js';
import { settleExecution } from '../config/execution.js';
import { whyCpu } from '../config/why-cpu.js';
import { loadFlagged, loadModelWith } from '../plugins.js';
import type { Route } from './routes.js';

interface Opening {
  /** For models that were trained with none. */
  languages?: string;
  /** Takes what must be freed in the end. */
  keep: <Thing extends { dispose(): Promise<void> }>(thing: Thing) => Thing;
}

const mistake = (message: string) => new HonyakuError('option', message);

function named(argument: string) {
  const match = existsSync(argument) ? null : /^([\w.-]+)=(.+)$/s.exec(argument);
  return match ? { name: match[1], folder: match[2] } : { name: basename(resolve(argument)), folder: argument };
}

async function openModel({ name, folder }: ReturnType<typeof named>, flags: FlagValues, { languages, keep }: Opening) {
  const { search, plugins, execution: wanted } = readFlags(flags, folder);
  const model = await loadModelWith(folder, await loadFlagged(plugins));
  const { network } = model;
  const codes = (network.languages ?? languages)?.split('-').map((code) => code.replaceAll('_', '-'));
  if (!codes) throw mistake(`${folder} was trained with no languages; name them, as in --languages ja-en.`);

  const execution = await settleExecution(wanted, whyCpu([model], search));
  // Keeping the whole beam changes no best translation, and lets requests for any number of alternatives share a batch.
  const { rows } = searchSchema.parse(search);
  const translator = keep(new BatchingTranslator(model, { ...search, nbest: rows }, execution));
  const scorer = keep(new ModelScorer(model, execution));
  const routes = network.directions.map(({ name: direction, input }): Route => {
    const [source, target] = input === 'source' ? codes : codes.toReversed();
    return {
      ...{ model: name, source, target, direction, translator, alternatives: rows - 1, tagSet: tagSetOf(network) },
      scorer: { score: (requests) => scorer.score(requests.map((request) => ({ ...request, direction }))) },
      readsContext: anyCarries(network.plugins, input),
    };
  });
  // A model that cannot translate is found now, and the first client does not wait for its graphs.
  await translator.translate(routes.map(({ direction }) => ({ source: '.', direction })));
  return { routes, hasLanguages: network.languages !== undefined };
}

/** Each argument is a model folder, or `name=folder`. */
export async function openRoutes(models: string[], flags: FlagValues, opening: Opening): Promise<Route[]> {
  const all = models.map(named);
  const twice = all.find(({ name }, i) => all.findIndex((other) => other.name === name) < i);
  if (twice) throw mistake(`Two models are named ${twice.name}; name one yourself, as in other=${twice.folder}.`);
  const opened = [];
  for (const model of all) opened.push(await openModel(model, flags, opening));
  if (opening.languages && opened.every(({ hasLanguages }) => hasLanguages))
    throw mistake('Every model knows its languages; leave --languages out.');
  return opened.flatMap(({ routes }) => routes);
}
