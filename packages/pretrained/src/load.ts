import { defaultCacheFolder, parseOptions } from '@honyaku/core-transformer';
import { marianFamily } from './families/marian.js';
import { multilingualFamily } from './families/multilingual.js';
import { configSchema, openFiles, readJson } from './files.js';
import { Graphs } from './graphs.js';
import { pretrainedSchema, useSettings, type PretrainedOptions } from './options.js';
import { PretrainedModel } from './pretrained-model.js';
import { importTransformers } from './transformers.js';

/** Loads an M2M-100, NLLB, mBART or Marian model in Transformers.js's ONNX layout: a folder, or a name on the hub. */
export async function loadPretrained(name: string, options: PretrainedOptions = {}): Promise<PretrainedModel> {
  const {
    dtype,
    device,
    threads,
    revision,
    cache = defaultCacheFolder(),
    ...use
  } = parseOptions(pretrainedSchema, options);
  const { languages } = useSettings(use);
  const repository = await openFiles(name, revision, cache);
  const config = await readJson(repository, 'config.json', configSchema);
  const library = await importTransformers();
  const family = await (config.model_type === 'marian'
    ? marianFamily(repository)
    : multilingualFamily(library, repository, config));
  // A wrong language should not wait for gigabytes of weights.
  if (languages !== undefined) family.framing(languages);
  const graphs = await Graphs.load(library, name, config.pad_token_id, { dtype, device, threads, revision, cache });
  return new PretrainedModel({ name, config, family, graphs }, use);
}
