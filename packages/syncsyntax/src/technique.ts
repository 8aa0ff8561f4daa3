import { HonyakuError } from '@honyaku/common';
import { defineTechnique, type Technique } from '@honyaku/core-transformer';
import { distanceMethod } from './grammar/method.js';
import { syntaxSchema, type SyntaxSettings } from './options.js';

/** The technique's own two steps, for the options of one method. */
export type Method<Options> = Pick<Technique<Options>, 'learn' | 'create'>;

const unbuilt: Method<SyntaxSettings> = {
  create({ options }) {
    throw new HonyakuError('option', `techniques.syncsyntax: "method: ${options.method}" is not built yet.`);
  },
};

const METHODS: { [Name in SyntaxSettings['method']]: Method<Extract<SyntaxSettings, { method: Name }>> } = {
  dependency: unbuilt,
  synchronous: unbuilt,

  distance: distanceMethod,
};

const methodOf = ({ method }: SyntaxSettings) => METHODS[method] as Method<SyntaxSettings>;

export const syncSyntax = defineTechnique({
  name: 'syncsyntax',
  package: '@honyaku/syncsyntax',
  options: syntaxSchema,
  learn: (options, ...rest) => methodOf(options).learn?.(options, ...rest) ?? {},
  create: (setup) => methodOf(setup.options).create(setup),
});
