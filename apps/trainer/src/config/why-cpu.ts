import { countParameters, type Model } from '@honyaku/core-transformer';

/** Below this, a token is too little work to pay for a GPU's calls. */
const GPU_PARAMETERS = 30e6;

/** Why `auto` need not look for a GPU to translate on, if it need not. */
export function whyCpu(models: Model[], search: object): string | undefined {
  if ('int8' in search) return 'int8 runs on it alone';
  const parameters = models.reduce((count, { weights }) => count + countParameters(weights), 0);
  return parameters < GPU_PARAMETERS ? 'the model is small' : undefined;
}
