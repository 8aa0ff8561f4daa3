import { HonyakuError } from '@honyaku/common';
import { keeperFor } from '../data/studies.js';
import { createNetwork, techniqueOptions, type Model, type Network, type TechniqueUse } from '../model/network.js';
import { initialWeights, type Weights } from '../model/parameters.js';
import type { Technique } from '../model/plugin.js';
import { closestName } from '../parse-options.js';
import { chooseSize } from './defaults.js';
import { trainableParameters } from './freeze.js';
import type { Job } from './job.js';
import type { Settings } from './options.js';
import { learnTokenizers } from './vocabulary.js';

/** Pairs each plug-in with its options: those given, or else those of the model being fine-tuned. */
export function techniqueUses(settings: Settings, supplied: readonly Technique[], parent?: Model): TechniqueUse[] {
  const names = supplied.map(({ name }) => name);
  const repeated = names.find((name, index) => names.indexOf(name) < index);
  if (repeated) throw new HonyakuError('option', `Two plug-ins are named "${repeated}"; load only one of them.`);
  for (const name of Object.keys(settings.techniques).filter((name) => !names.includes(name))) {
    const meant = closestName(name, names);
    const cure = meant ? `did you mean "${meant}"?` : 'load it with --plugin, or list it under "plugins".';
    throw new HonyakuError('option', `techniques: no plug-in is named "${name}"; ${cure}`);
  }
  return supplied.map((technique) => {
    const inherited = parent?.network.techniques.find((use) => use.technique === technique);
    const use = { ...inherited, technique, options: settings.techniques[technique.name] ?? inherited?.options ?? {} };
    techniqueOptions(use);
    return use;
  });
}

/** The parent's weights where it has them. New parameters, and the rows of new reserved tokens, start fresh. */
function inherit(fresh: Weights, parent: Weights): Weights {
  for (const [name, { data, shape }] of Object.entries(parent)) {
    const own = fresh[name] as Weights[string] | undefined;
    if (!own || own.shape[0] < shape[0] || own.shape.slice(1).join() !== shape.slice(1).join()) {
      const cure = 'keep the options that its techniques had, or train without --from';
      throw new HonyakuError('option', `The model to fine-tune has weights, "${name}", that no longer fit; ${cure}.`);
    }
    own.data.set(data);
  }
  return fresh;
}

/** Otherwise the pairs would go through the stacks of the wrong languages, and the model would be renamed to match. */
function checkDirection({ languages, from }: Settings, { directions }: Network): void {
  if (!directions.some(({ name, input }) => name === languages && input === 'target')) return;
  const cure = `give the corpus as ${directions[0].name}, which trains ${languages} too`;
  throw new HonyakuError('option', `${languages} is the reverse direction of ${from}; ${cure}.`);
}

/** The network and first weights of a run. */
export async function newModel(job: Job): Promise<{ network: Network; weights: Weights }> {
  const { settings, set, uses, cores, parent } = job;
  if (parent && Object.keys(settings.preparation).length > 0) {
    throw new HonyakuError('option', `Fine-tuning keeps the preparation of ${settings.from}; leave out "preparation".`);
  }
  if (parent) checkDirection(settings, parent.network);
  const techniques: TechniqueUse[] = [];
  const keep = keeperFor(set, job.cache);
  for (const use of uses) {
    techniques.push({ ...use, files: await use.technique.learn?.(techniqueOptions(use), set.train, use.files, keep) });
  }
  const fromScratch = async () => {
    const { shape, vocabularySize } = chooseSize(settings, set, cores);
    return { shape, ...(await learnTokenizers(job, vocabularySize)) };
  };
  const { shape, tokenizers, sharedVocabulary } = parent?.network ?? (await fromScratch());
  const languages = settings.languages ?? parent?.network.languages;
  const network = createNetwork({ shape, tokenizers, sharedVocabulary, languages, techniques });
  // A misspelt part is refused now, before the corpus is encoded.
  trainableParameters(network, settings.training.freeze);
  return {
    network,
    weights: inherit(initialWeights(network.parameters, settings.training.seed), parent?.weights ?? {}),
  };
}
