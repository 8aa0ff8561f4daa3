import { defineTechnique, type Technique } from '@honyaku/core-transformer';
import { attentionMethod } from './attention/method.js';
import { distanceMethod } from './grammar/method.js';
import { syntaxSchema, type SyntaxSettings } from './options.js';

/** The technique's own two steps, for the options of one method. */
export type Method<Options> = Pick<Technique<Options>, 'learn' | 'create'>;

const METHODS: { [Name in SyntaxSettings['method']]: Method<Extract<SyntaxSettings, { method: Name }>> } = {
  dependency: attentionMethod,
  synchronous: attentionMethod,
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
