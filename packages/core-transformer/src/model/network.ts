import { HonyakuError } from '@honyaku/common';
import type { Feature } from '../data/example.js';
import { parseOptions } from '../parse-options.js';
import { checkArchitecture, encoderDecoder, type Architecture } from './architecture.js';
import { networkParameters, type Parameter, type Weights } from './parameters.js';
import type { ModelConfig } from './config.js';
import type { Files, LossTerm, Plugin, Technique, Tokenizers } from './plugin.js';
import type { Shape } from './shape.js';

/** A technique as one model uses it. */
export interface TechniqueUse {
  technique: Technique;
  /** As the user gave them. */
  options?: unknown;
  files?: Files;
}

export interface NetworkParts {
  shape: Shape;
  tokenizers: Tokenizers;
  /** Whether one embedding table serves both sides, whose ids must then agree. By default, if they have one tokenizer. */
  sharedVocabulary?: boolean;
  languages?: string;
  techniques?: TechniqueUse[];
}

/** Everything that defines a model but its weights. */
export interface Network extends NetworkParts, Architecture {
  techniques: TechniqueUse[];
  plugins: Plugin[];
  sharedVocabulary: boolean;
  parameters: Record<string, Parameter>;
  features: Record<string, Feature>;
  losses: Record<string, LossTerm>;
}

export interface Model {
  network: Network;
  weights: Weights;
  /** How long the sentences were that it learned from, which tells the translator where to split a line. */
  lengths: ModelConfig['lengths'];
}

export function techniqueOptions({ technique, options }: TechniqueUse): unknown {
  return parseOptions(technique.options, options ?? {}, (path) => `techniques.${technique.name}${path && `.${path}`}`);
}

/** The cross-entropy of a decoder pass's sequence, per token. */
export function translationLoss(pass: string, sequence: string): LossTerm {
  return { sum: (forward) => forward.crossEntropy(pass), count: ({ sequences }) => sequences[sequence].length + 1 };
}

function mergeNamed<Value>(kind: string, groups: (Record<string, Value> | undefined)[]): Record<string, Value> {
  const entries = groups.flatMap((group) => Object.entries(group ?? {}));
  const repeated = entries.find(([name], index) => entries.findIndex(([other]) => other === name) < index);
  if (!repeated) return Object.fromEntries(entries);
  throw new HonyakuError('option', `The ${kind} "${repeated[0]}" is declared twice; start it with its plug-in's name.`);
}

/** Sets up the plug-ins, and gathers what they declare. */
export function createNetwork(parts: NetworkParts): Network {
  const { shape, tokenizers, languages, techniques = [] } = parts;
  const plugins = techniques.map((use) =>
    use.technique.create({ options: techniqueOptions(use), files: use.files ?? {}, shape, languages }),
  );
  const architecture = encoderDecoder(shape, languages);
  for (const plugin of plugins) plugin.architecture?.(architecture);
  checkArchitecture(architecture);

  const oneTokenizer = tokenizers.source === tokenizers.target;
  const shared = parts.sharedVocabulary ?? oneTokenizer;
  const reserved = plugins.flatMap((plugin) => plugin.reservedTokens ?? []);
  const source = tokenizers.source.withReserved(reserved);
  const target = oneTokenizer ? source : tokenizers.target.withReserved(reserved);
  if (shared && source.size !== target.size) {
    throw new HonyakuError(
      'model',
      "The two sides share a vocabulary, but their sizes differ; use one model's tokenizers.",
    );
  }
  const own = networkParameters(shape, architecture, { shared, source: source.size, target: target.size });
  const translation = translationLoss('decode', 'target');
  return {
    ...architecture,
    shape,
    languages,
    techniques,
    plugins,
    tokenizers: { source, target },
    sharedVocabulary: shared,
    parameters: mergeNamed('parameter', [own, ...plugins.map((plugin) => plugin.parameters)]),
    features: mergeNamed(
      'feature',
      plugins.map((plugin) => plugin.features),
    ),
    losses: mergeNamed('loss', [{ translation }, ...plugins.map((plugin) => plugin.losses)]),
  };
}
