import { HonyakuError, Random } from '@honyaku/common';
import type { ParallelRecord } from '@honyaku/corpus';
import { learnBpe, type Tokenizer } from '@honyaku/subword';
import type { Side } from '../model/architecture.js';
import { createNetwork, techniqueOptions, type Model, type Network, type TechniqueUse } from '../model/network.js';
import { initialWeights, type Weights } from '../model/parameters.js';
import type { Technique, Tokenizers } from '../model/plugin.js';
import { closestName } from '../parse-options.js';
import { chooseSize } from './defaults.js';
import type { Settings } from './options.js';

/** A vocabulary is learned from a sample of about this much text, since more hardly changes it. */
const SAMPLE_CHARACTERS = 12e6;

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

function learnTokenizers(records: readonly ParallelRecord[], size: number, shared: boolean): Tokenizers {
  const learn = (sides: Side[]): Tokenizer => {
    const texts = sides.flatMap((side) => records.map((record) => record[side].trim()));
    const share = SAMPLE_CHARACTERS / texts.reduce((total, text) => total + text.length, 0);
    const random = new Random('vocabulary sample');
    return learnBpe(
      texts.filter(() => random.uniform() < share),
      { size },
    );
  };
  if (!shared) return { source: learn(['source']), target: learn(['target']) };
  const tokenizer = learn(['source', 'target']);
  return { source: tokenizer, target: tokenizer };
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

/** The network and first weights of a run. */
export async function newModel(
  settings: Settings,
  records: readonly ParallelRecord[],
  uses: TechniqueUse[],
  parent?: Model,
): Promise<{ network: Network; weights: Weights }> {
  const techniques: TechniqueUse[] = [];
  for (const use of uses) {
    techniques.push({ ...use, files: await use.technique.learn?.(techniqueOptions(use), records, use.files) });
  }
  const fromScratch = () => {
    const { shape, vocabularySize } = chooseSize(settings, records);
    return { shape, tokenizers: learnTokenizers(records, vocabularySize, settings.vocabulary.shared ?? true) };
  };
  const { shape, tokenizers } = parent?.network ?? fromScratch();
  const languages = settings.languages ?? parent?.network.languages;
  const network = createNetwork({ shape, tokenizers, languages, techniques });
  return {
    network,
    weights: inherit(initialWeights(network.parameters, settings.training.seed), parent?.weights ?? {}),
  };
}
