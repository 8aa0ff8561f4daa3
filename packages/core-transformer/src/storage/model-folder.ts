import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { HonyakuError, isHonyakuError } from '@honyaku/common';
import { parseTokenizer, type Tokenizer } from '@honyaku/subword';
import { configSchema, FORMAT_VERSION, type ModelConfig } from '../model/config.js';
import { mecab } from '../model/mecab.js';
import { createNetwork, type Model, type Network, type TechniqueUse } from '../model/network.js';
import type { Weights } from '../model/parameters.js';
import type { Files, Technique } from '../model/plugin.js';
import { parseOptions } from '../parse-options.js';
import { writeWhole } from './files.js';
import { readInside, SIZE_LIMITS } from './read-inside.js';
import { parseSafetensors, sha256, writeSafetensors } from './safetensors.js';
import { parseVersionedJson } from './versioned-json.js';

const CONFIG = 'config.json';
const TOKENIZER = 'tokenizer.json';
const TARGET_TOKENIZER = 'target-tokenizer.json';
export const WEIGHTS = 'model.safetensors';
const TECHNIQUES = 'techniques';
/** Every name that a model may take in its folder. */
export const MODEL_ENTRIES = [CONFIG, TOKENIZER, TARGET_TOKENIZER, WEIGHTS, TECHNIQUES];

const techniqueFile = (technique: string, file: string) => join(TECHNIQUES, technique, file);

/** A model without its weights. */
export type Definition = Omit<Model, 'weights'>;

export async function saveDefinition(folder: string, { network, lengths }: Definition): Promise<void> {
  const { languages, shape, sharedVocabulary, tokenizers } = network;
  const techniques = network.techniques.map(({ technique, options = {}, files = {} }) => ({
    name: technique.name,
    package: technique.package,
    options,
    files: Object.keys(files),
  }));
  const targetTokenizer = tokenizers.target !== tokenizers.source;
  const config = {
    formatVersion: FORMAT_VERSION,
    languages,
    shape,
    sharedVocabulary,
    targetTokenizer,
    lengths,
    techniques,
  };
  parseOptions(configSchema, config);
  for (const { technique, files = {} } of network.techniques) {
    for (const [name, bytes] of Object.entries(files))
      await writeWhole(join(folder, techniqueFile(technique.name, name)), bytes);
  }
  await writeWhole(join(folder, TOKENIZER), tokenizers.source.serialize());
  if (targetTokenizer) await writeWhole(join(folder, TARGET_TOKENIZER), tokenizers.target.serialize());
  await writeWhole(join(folder, CONFIG), `${JSON.stringify(config, null, 2)}\n`);
}

/** Another vocabulary of the same size would fit the weights, and translate nonsense. */
function vocabularyHash({ tokenizers: { source, target } }: Network): string {
  const piecesOf = (tokenizer: Tokenizer) => Array.from({ length: tokenizer.size }, (_, id) => tokenizer.piece(id));
  return sha256([JSON.stringify([source, target].map(piecesOf))]);
}

export function saveWeights(folder: string, network: Network, weights: Weights): Promise<void> {
  return writeSafetensors(join(folder, WEIGHTS), weights, { vocabulary: vocabularyHash(network) });
}

export async function saveModel(folder: string, model: Model): Promise<void> {
  await saveDefinition(folder, model);
  await saveWeights(folder, model.network, model.weights);
}

const readText = async (folder: string, name: string) =>
  new TextDecoder().decode(await readInside(folder, name, SIZE_LIMITS.text));

async function loadTokenizer(folder: string, name: string): Promise<Tokenizer> {
  const json = await readText(folder, name);
  try {
    return parseTokenizer(json, { mecab });
  } catch (error) {
    if (!isHonyakuError(error)) throw error;
    throw new HonyakuError('model', `${join(folder, name)}: ${error.message}`, { cause: error });
  }
}

/** The folder only names its techniques. Their code comes from the caller, so loading a model runs nothing of its own. */
async function loadTechnique(
  folder: string,
  stored: ModelConfig['techniques'][number],
  supplied: readonly Technique[],
) {
  const technique = supplied.find(({ name }) => name === stored.name);
  if (!technique) {
    const plugin = stored.package === undefined ? 'its plug-in' : `the package ${JSON.stringify(stored.package)}`;
    const cure = `add ${plugin} with --plugin, or pass it in "techniques" from code`;
    throw new HonyakuError('model', `The model in ${folder} uses the technique "${stored.name}"; ${cure}.`);
  }
  const files: Files = {};
  for (const name of stored.files)
    files[name] = await readInside(folder, techniqueFile(stored.name, name), SIZE_LIMITS.weights);
  return { technique, options: stored.options, files };
}

export async function loadDefinition(folder: string, supplied: readonly Technique[]): Promise<Definition> {
  const path = join(folder, CONFIG);
  if (!existsSync(path)) {
    const cause = existsSync(folder) ? `has no ${CONFIG}` : 'does not exist';
    throw new HonyakuError(
      'model',
      `${folder} ${cause}; name a model folder that "honyaku train" or "honyaku import" wrote.`,
    );
  }
  const config = parseVersionedJson(configSchema, await readText(folder, CONFIG), path);
  const techniques: TechniqueUse[] = await Promise.all(
    config.techniques.map((use) => loadTechnique(folder, use, supplied)),
  );
  const source = await loadTokenizer(folder, TOKENIZER);
  const target = config.targetTokenizer ? await loadTokenizer(folder, TARGET_TOKENIZER) : source;
  return { network: createNetwork({ ...config, techniques, tokenizers: { source, target } }), lengths: config.lengths };
}

/** Refuses weights that are not exactly the network's. */
export function checkWeights({ parameters }: Network, weights: Weights, path: string): Weights {
  const describe = (tensor?: { shape: number[] }) => (tensor ? `[${tensor.shape.join(', ')}]` : 'absent');
  for (const name of Object.keys({ ...parameters, ...weights })) {
    const [found, expected] = [describe(weights[name]), describe(parameters[name])];
    if (found === expected) continue;
    const cause = `${JSON.stringify(name)} is ${found} and should be ${expected}`;
    throw new HonyakuError(
      'model',
      `${path} does not fit the files beside it (${cause}); copy the whole folder again.`,
    );
  }
  return weights;
}

export async function loadModel(folder: string, options: { techniques?: readonly Technique[] } = {}): Promise<Model> {
  const definition = await loadDefinition(folder, options.techniques ?? []);
  const path = join(folder, WEIGHTS);
  if (!existsSync(path)) {
    throw new HonyakuError('model', `${folder} has no ${WEIGHTS}; let its training go on, or copy the whole folder.`);
  }
  const { tensors, metadata } = parseSafetensors(await readInside(folder, WEIGHTS, SIZE_LIMITS.weights), path);
  if (metadata.vocabulary && metadata.vocabulary !== vocabularyHash(definition.network)) {
    throw new HonyakuError('model', `${path} was trained with another tokenizer; copy the whole folder again.`);
  }
  return { ...definition, weights: checkWeights(definition.network, tensors, path) };
}
