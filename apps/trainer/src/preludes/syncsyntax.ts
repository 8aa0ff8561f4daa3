import { parseOptions } from '@honyaku/core-transformer';
import { countParses, syntaxSchema } from '@honyaku/syncsyntax';
import { keyWithin } from '../config/trees.js';
import { optionsIn } from '../model-outline.js';
import type { Prelude } from './prelude.js';

const NAME = 'syncsyntax';

const whole = (count: number) => count.toLocaleString('en');

/** A corpus may be parsed only in part, so this says how much is. */
export const prelude: Prelude = {
  async before(task, workshop) {
    const { data, options } = task;
    const given = options.techniques?.[NAME] ?? (await optionsIn(options.from, NAME)) ?? {};
    const { method } = parseOptions(syntaxSchema, given, keyWithin(`techniques.${NAME}`));
    if (method === 'distance' || workshop.standsIn) return task;

    const { pairs, source, target } = await countParses(data.train);
    console.error(`Parses: ${whole(source)} source and ${whole(target)} target sentences of ${whole(pairs)} pairs`);
    const dev = data.dev && (await countParses(data.dev));
    if (source + target > 0 && dev && dev.source + dev.target === 0)
      console.error('The dev set has no parses, so there will be no attachment score; name them in data.dev.parses.');
    return task;
  },
};
