import { isDeepStrictEqual } from 'node:util';
import { HonyakuError } from '@honyaku/common';
import type { Model } from '../model/network.js';
import type { Decoder } from './search.js';

/** The members share each sentence's tokens and plug-in inputs. Their shapes may differ. */
export function checkEnsemble(models: readonly Model[]): void {
  if (models.length === 0) throw new HonyakuError('option', 'The list of models is empty; give at least one.');
  const traits: Record<string, (model: Model) => unknown> = {
    vocabulary: ({ network: { tokenizers } }) => [tokenizers.source.serialize(), tokenizers.target.serialize()],
    'set of plug-ins': ({ network }) => network.techniques.map(({ technique }) => technique.name),
    'set of plug-in options or files, such as default tags,': ({ network }) =>
      network.techniques.map(({ options = {}, files = {} }) => [options, files]),
    'pair of languages': ({ network }) =>
      network.languages ?? models.find((model) => model.network.languages)?.network.languages,
  };
  models.slice(1).forEach((model, index) => {
    const differing = Object.keys(traits).find(
      (name) => !isDeepStrictEqual(traits[name](model), traits[name](models[0])),
    );
    if (!differing) return;
    const cure = 'train the members on the same data with the same vocabulary and techniques, or from the same model';
    throw new HonyakuError(
      'model',
      `Model ${index + 2} of the ensemble has another ${differing} than the first; ${cure}.`,
    );
  });
}

/** Gives the mean of the members' log-probabilities. Each must offer the same tokens in the same order. */
export function ensemble(members: Decoder[]): Decoder {
  return {
    async step(step) {
      const totals = await members[0].step(step);
      for (const member of members.slice(1)) {
        (await member.step(step)).forEach(({ gains }, row) => {
          const total = totals[row].gains;
          const divisor = member === members.at(-1) ? members.length : 1;
          for (let choice = 0; choice < total.length; choice++)
            total[choice] = (total[choice] + gains[choice]) / divisor;
        });
      }
      return totals;
    },
    close: () => members.forEach((member) => member.close?.()),
  };
}
