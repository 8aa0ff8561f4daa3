import { HonyakuError } from '@honyaku/common';
import type { ParallelRecord } from '@honyaku/corpus';
import { denoisingPair } from '@honyaku/paraphrase';
import { withNewSource } from './parses.js';
import type { Prelude } from './prelude.js';
import { flatMapped, type Many } from './records.js';
import { planReverse } from './reverse-model.js';

/** Under `data.denoise` the model learns to turn a back-translation of each target into the real source. */
export const prelude: Prelude = {
  reads: ({ data }) => (data.denoise?.model ? [data.denoise.model] : []),

  async before(task, workshop) {
    const { denoise = {}, ...data } = task.data;
    const [language, other] = data.languages?.split('-') ?? [];
    if (language && language === other) {
      const cure = 'give those of the parallel corpus, such as ja-en for a Japanese denoiser';
      throw new HonyakuError('option', `A denoiser cannot be made from the languages ${data.languages}; ${cure}.`);
    }
    const { conditions, obtain } = await planReverse(task, 'data.denoise', denoise);
    const reverse = await obtain(workshop);
    const requestFor = ({ target }: ParallelRecord) => ({ source: target, ...conditions });
    const pairsOf = async (label: string, records: Many<ParallelRecord>) =>
      flatMapped(await workshop.translate(label, reverse, records, requestFor, denoise.decoding), (translated) =>
        withNewSource(denoisingPair(...translated), 'source'),
      );

    const dev = data.dev && (await Array.fromAsync(await pairsOf('the dev targets back', data.dev)));
    const train = await pairsOf('the training targets back', data.train);

    const languages = language && `${language}-${language}`;
    const steps = task.options.preparation?.source;
    return {
      ...task,
      data: { ...data, train, dev, languages },
      options: { ...task.options, languages, preparation: steps && { source: steps, target: steps } },
    };
  },
};
