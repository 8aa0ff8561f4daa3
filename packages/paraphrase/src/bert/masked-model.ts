import { HonyakuError } from '@honyaku/common';
import type { DownloadOptions } from '../model-files.js';
import type { StateDict } from '../onnx/checkpoint.js';
import type { Span } from '../words.js';

export const DEFAULT_MASKED_MODEL = 'google-bert/bert-base-multilingual-cased';

export interface Filler {
  word: string;
  /** Among all of the model's tokens. */
  probability: number;
}

export interface MaskedModel {
  /** Whether the text is short enough for `fill`. */
  fits(text: string): boolean;
  /** For each text and each of its gaps, masked one at a time, the `count` likeliest other words. */
  fill(requests: readonly { text: string; gaps: readonly Span[] }[], count: number): Promise<Filler[][][]>;
  dispose(): Promise<void>;
}

export interface MaskedModelOptions extends DownloadOptions {
  /** Multiply in 8-bit integers, on the CPU. It is faster, and changes some fillers. */
  int8?: boolean;
  device?: 'cpu' | 'cuda' | 'webgpu';
  /** The default is one for each core. */
  threads?: number;
  /** For a BERT that has only a `pytorch_model.bin`: the function of this name from `@honyaku/core-transformer`. */
  readStateDict?: (file: Buffer) => Promise<StateDict>;
}

/** Opens a folder or a Hugging Face model. Only now is any tensor library loaded. */
export async function openMaskedModel(
  name = DEFAULT_MASKED_MODEL,
  options: MaskedModelOptions = {},
): Promise<MaskedModel> {
  if (options.int8 && (options.device ?? 'cpu') !== 'cpu')
    throw new HonyakuError('device', `The device ${options.device} cannot run int8; use the cpu.`);
  const library = await import('@huggingface/transformers').catch((cause: NodeJS.ErrnoException) => {
    if (cause.code !== 'ERR_MODULE_NOT_FOUND') throw cause;
    const message = 'A masked language model needs Transformers.js; run "npm install @huggingface/transformers".';
    throw new HonyakuError('option', message, { cause });
  });
  return (await import('./bert.js')).Bert.open(library, name, options);
}
