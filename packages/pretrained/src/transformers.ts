import { HonyakuError } from '@honyaku/common';
import type * as Library from '@huggingface/transformers';

export type Transformers = typeof Library;

/** It is an optional peer, so it loads only when a model does. */
export async function importTransformers(): Promise<Transformers> {
  try {
    return await import('@huggingface/transformers');
  } catch (cause) {
    if ((cause as { code?: string }).code !== 'ERR_MODULE_NOT_FOUND') throw cause;
    const cure = 'run "npm install @huggingface/transformers"';
    throw new HonyakuError('option', `Pretrained models need Transformers.js; ${cure}.`, { cause });
  }
}
