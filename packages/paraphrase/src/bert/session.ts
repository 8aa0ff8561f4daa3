import { mkdtempDisposable, readFile, realpath, writeFile } from 'node:fs/promises';
import { availableParallelism, tmpdir } from 'node:os';
import { basename, dirname, join } from 'node:path';
import { toBinary } from '@bufbuild/protobuf';
import { HonyakuError, isHonyakuError } from '@honyaku/common';
import type * as Transformers from '@huggingface/transformers';
import { ModelProtoSchema } from 'onnx-buf';
import { z } from 'zod';
import type { ModelFiles } from '../model-files.js';
import { bertGraph } from '../onnx/bert-graph.js';
import type { Builder } from '../onnx/builder.js';
import { safetensorsCheckpoint, stateDictCheckpoint } from '../onnx/checkpoint.js';
import { graphOfOnnx } from '../onnx/from-onnx.js';
import { multiplyInInt8 } from '../onnx/int8.js';
import { narrowToMasks } from '../onnx/narrow.js';
import { requireFile } from './files.js';
import type { MaskedModelOptions } from './masked-model.js';

const ONNX_FILES = ['onnx/model.onnx', 'model.onnx'];

/** The models whose graph `bertGraph` knows. */
const bertSchema = z
  .object({
    model_type: z.literal('bert').optional(),
    hidden_act: z.literal('gelu'),
    position_embedding_type: z.literal('absolute').nullish(),
    num_hidden_layers: z.int().max(1000),
    num_attention_heads: z.int(),
    hidden_size: z.int(),
    layer_norm_eps: z.number().default(1e-12),
  })
  .transform((config) => ({
    layers: config.num_hidden_layers,
    heads: config.num_attention_heads,
    width: config.hidden_size,
    epsilon: config.layer_norm_eps,
  }));

/** A large export keeps its weights in files beside the graph. */
async function fetchWeightFiles({ graph }: Builder, files: ModelFiles, path: string): Promise<void> {
  const entries = graph.initializer.flatMap(({ externalData }) => externalData);
  for (const name of new Set(entries.filter(({ key }) => key === 'location').map(({ value }) => value))) {
    if (name === basename(path)) continue;
    if (!/^\w[\w.-]*$/.test(name)) throw new Error('its weights lie outside its folder');
    await requireFile(files, `onnx/${name}`, name);
  }
}

/** Transformers.js loads only from a folder, so the edited graph is put in one for a moment. */
async function load(
  library: typeof Transformers,
  { model }: Builder,
  weightsFolder: string,
  options: MaskedModelOptions,
) {
  await using scratch = await mkdtempDisposable(join(tmpdir(), 'honyaku-graph-'));
  const folder = scratch.path;
  await writeFile(join(folder, 'model.onnx'), toBinary(ModelProtoSchema, model));
  await writeFile(join(folder, 'config.json'), JSON.stringify({ model_type: 'bert' }));
  return await library.BertModel.from_pretrained(folder, {
    subfolder: '',
    dtype: 'fp32',
    device: options.device ?? 'cpu',
    session_options: {
      intraOpNumThreads: options.threads ?? availableParallelism(),
      graphOptimizationLevel: 'extended',
      // A memory plan would be kept for every shape ever seen.
      enableMemPattern: false,
      logSeverityLevel: 4,
      extra: { session: { force_spinning_stop: '1', model_external_initializers_file_folder_path: weightsFolder } },
    },
  });
}

/** Loads a model's network as `narrowToMasks` leaves it. */
export async function openSession(
  library: typeof Transformers,
  { files, config, usable }: { files: ModelFiles; config: unknown; usable: Float32Array },
  options: MaskedModelOptions,
): Promise<Transformers.PreTrainedModel> {
  const bert = bertSchema.safeParse(config).data;
  const { readStateDict } = options;
  const choices = bert
    ? ['model.safetensors', ...ONNX_FILES, ...(readStateDict ? ['pytorch_model.bin'] : [])]
    : ONNX_FILES;
  const found = await requireFile(files, ...choices);
  const checkpointAt = async (path: string) =>
    found.endsWith('.bin')
      ? stateDictCheckpoint(await readStateDict!(await readFile(path)))
      : safetensorsCheckpoint(path);
  try {
    // The runtime follows no link out of the weights' folder, and Hugging Face's cache is made of links.
    const path = await realpath(found);
    const builder = found.endsWith('.onnx') ? await graphOfOnnx(path) : bertGraph(await checkpointAt(path), bert!);
    await fetchWeightFiles(builder, files, path);
    narrowToMasks(builder, usable);
    if (options.int8) multiplyInInt8(builder);
    return await load(library, builder, dirname(path), options);
  } catch (cause) {
    if (isHonyakuError(cause)) throw cause;
    const problem = (cause as Error).message.split('\n')[0];
    const cure = 'download it again, or name another masked language model';
    throw new HonyakuError('model', `Cannot load ${found} on ${options.device ?? 'cpu'} (${problem}); ${cure}.`, {
      cause,
    });
  }
}
