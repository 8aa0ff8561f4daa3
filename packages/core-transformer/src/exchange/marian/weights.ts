import { HonyakuError } from '@honyaku/common';
import { mapValues } from '@honyaku/engine';
import type { Network } from '../../model/network.js';
import { embeddingName, type Weights } from '../../model/parameters.js';
import { positionTable } from '../../network/positions.js';
import { SIZE_LIMITS } from '../../storage/read-inside.js';
import type { Repository } from '../repository.js';
import { readForeignSafetensors, type StoredTensors } from '../stored-tensor.js';
import { readStateDict } from '../torch/state-dict.js';
import type { MarianConfig } from './config.js';
import { readFirst } from './files.js';

const [SHARED, OUTPUT] = ['model.shared.weight', 'lm_head.weight'];
const [ENCODER, DECODER] = ['encoder', 'decoder'].map((stack) => `model.${stack}.embed_tokens.weight`);

/** A table that is tied may be stored under any of its names, or under all. */
const TABLES: Record<string, string[] | undefined> = {
  'embedding.weight': [SHARED, ENCODER, DECODER, OUTPUT],
  'source.embedding.weight': [ENCODER],
  'target.embedding.weight': [DECODER, OUTPUT],
};

const RENAMINGS: [ours: string | RegExp, theirs: string][] = [
  [/^(\w+)\.(\d+)\./, 'model.$1.layers.$2.'],
  ['self.norm', 'self_attn_layer_norm'],
  ['memory.norm', 'encoder_attn_layer_norm'],
  ['feedForward.norm', 'final_layer_norm'],
  ['feedForward.in', 'fc1'],
  ['feedForward.out', 'fc2'],
  ['.self.', '.self_attn.'],
  ['.cross.', '.encoder_attn.'],
  [/\.(?=query|key|value)(\w)\w+/, '.$1_proj'],
  ['.output', '.out_proj'],
  ['.scale', '.weight'],
  ['.shift', '.bias'],
  [/^.*embedding\.bias$/, 'final_logits_bias'],
];

const namesOf = (name: string) =>
  TABLES[name] ?? [RENAMINGS.reduce((text, [ours, theirs]) => text.replace(ours, theirs), name)];

/** Takes a parameter out of the stored tensors. */
function take(stored: StoredTensors, name: string, shape: number[]): Float32Array {
  const names = namesOf(name);
  const isOutputBias = name.endsWith('embedding.bias');
  const [data, ...copies] = names
    .filter((name) => name in stored)
    .map((name) => {
      const tensor = stored[name];
      delete stored[name];
      const wanted = isOutputBias ? [1, ...shape] : shape;
      if (tensor.shape.join() === wanted.join()) return tensor.values();
      throw new Error(`${name} is [${tensor.shape.join(', ')}], and config.json makes it [${wanted.join(', ')}]`);
    });
  if (!data && isOutputBias) return new Float32Array(shape[0]);
  if (!data) throw new Error(`it lacks ${names[0]}`);
  // One infinite or undefined value makes the total so too.
  let total = 0;
  for (let i = 0; i < data.length; i++) total += data[i];
  if (!Number.isFinite(total)) throw new Error(`${names[0]} has values that are not finite`);
  if (copies.some((copy) => Buffer.from(copy.buffer).compare(Buffer.from(data.buffer)) !== 0))
    throw new Error('its output layer and embeddings are not tied');
  return data;
}

/** What is left must be what changes nothing: the keys' biases, which the softmax ignores, and the fixed positions. */
function checkRest(rest: StoredTensors, { shape, sharedVocabulary }: Network): void {
  const sinusoids = positionTable(shape).data;
  for (const [name, tensor] of Object.entries(rest)) {
    if (name.endsWith('.k_proj.bias') || (name === SHARED && !sharedVocabulary)) continue;
    const isPositions =
      name.endsWith('.embed_positions.weight') && tensor.shape[0] <= 2 ** 14 && tensor.shape[1] === shape.width;
    // The margin allows for half precision.
    const isUsual = (value: number, index: number) =>
      index >= sinusoids.length || Math.abs(value - sinusoids[index]) < 0.01;
    if (!(isPositions && tensor.values().every(isUsual)))
      throw new Error(`${JSON.stringify(name)} is not as in a plain Marian model`);
  }
}

/**
 * Our layers always scale embeddings by √width. For a model that does not, the tables shrink by as much, and the last
 * norm grows to give the output layer back its scale.
 */
function undoScaling(weights: Weights, { shape, sharedVocabulary }: Network): void {
  const scale = (name: string, factor: number) =>
    (weights[name].data = weights[name].data.map((value) => value * factor));
  for (const table of new Set([embeddingName('source', sharedVocabulary), embeddingName('target', sharedVocabulary)]))
    scale(`${table}.weight`, shape.width ** -0.5);
  for (const part of ['scale', 'shift'])
    scale(`decoder.${shape.decoderLayers - 1}.feedForward.norm.${part}`, shape.width ** 0.5);
}

export async function readMarianWeights(
  repository: Repository,
  config: MarianConfig,
  network: Network,
): Promise<Weights> {
  const { path, bytes } = await readFirst(repository, ['model.safetensors', 'pytorch_model.bin'], SIZE_LIMITS.weights);
  try {
    const stored = path.endsWith('.bin') ? await readStateDict(bytes) : readForeignSafetensors(bytes);
    const weights = mapValues(network.parameters, ({ shape }, name) => ({ data: take(stored, name, shape), shape }));
    checkRest(stored, network);
    if (!config.scale_embedding) undoScaling(weights, network);
    return weights;
  } catch (cause) {
    // Our own checks throw a bare Error. Any other kind comes from reading bytes that make no sense.
    const problem = (cause as Error).constructor === Error ? (cause as Error).message : 'it is damaged or cut short';
    throw new HonyakuError('model', `Cannot import ${path}: ${problem}; download it again, or use another model.`, {
      cause,
    });
  }
}
