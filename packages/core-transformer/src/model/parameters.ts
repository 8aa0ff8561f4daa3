import { Random } from '@honyaku/common';
import { mapValues, sizeOfShape, type HostTensor } from '@honyaku/engine';
import type { Architecture, Side } from './architecture.js';
import type { Shape } from './shape.js';

export interface Parameter {
  shape: number[];
  /** `xavier` is uniform over a matrix's usual range; `embedding` is normal, with rows of about unit length. */
  initial: 'zeros' | 'ones' | 'xavier' | 'embedding';
  /** Scales the initial values. */
  gain?: number;
}

export type Weights = Record<string, HostTensor<Float32Array>>;

// A block that starts by adding little, and an output layer that starts unsure, learn sooner.
const BLOCK_OUTPUT_GAIN = 0.1;
const EMBEDDING_GAIN = 0.5;

type Entry = [name: string, parameter: Parameter];

/** One table serves both sides when they share a vocabulary. It is always the output layer's matrix too. */
export function embeddingName(side: Side, sharedVocabulary: boolean): string {
  return sharedVocabulary ? 'embedding' : `${side}.embedding`;
}

export function networkParameters(
  { width, feedForward, norm, outputBias }: Shape,
  { stacks, passes }: Architecture,
  vocabulary: { shared: boolean } & Record<Side, number>,
): Record<string, Parameter> {
  const weight = (name: string, shape: number[], gain?: number): Entry => [
    `${name}.weight`,
    { shape, initial: 'xavier', gain },
  ];
  const zeros = (name: string, length: number): Entry => [name, { shape: [length], initial: 'zeros' }];
  const dense = (name: string, from: number, to: number, gain?: number) => [
    weight(name, [to, from], gain),
    zeros(`${name}.bias`, to),
  ];
  const layerNorm = (name: string): Entry[] => [
    [`${name}.norm.scale`, { shape: [width], initial: 'ones' }],
    zeros(`${name}.norm.shift`, width),
  ];
  const attention = (name: string) => [
    ...['query', 'value'].flatMap((part) => dense(`${name}.${part}`, width, width)),
    ...dense(`${name}.output`, width, width, BLOCK_OUTPUT_GAIN),
    // A bias on the keys would add the same amount to every score in a row, which the softmax ignores.
    weight(`${name}.key`, [width, width]),
  ];
  const layer = (name: string, memories: string[]) => [
    ...layerNorm(`${name}.self`),
    ...attention(`${name}.self`),
    ...(memories.length > 0 ? layerNorm(`${name}.memory`) : []),
    ...memories.flatMap((memory) => attention(`${name}.${memory}`)),
    ...layerNorm(`${name}.feedForward`),
    ...dense(`${name}.feedForward.in`, width, feedForward),
    ...dense(`${name}.feedForward.out`, feedForward, width, BLOCK_OUTPUT_GAIN),
  ];
  const tables = passes.flatMap(({ language, role }): Entry[] => {
    const name = embeddingName(language, vocabulary.shared);
    const bias = outputBias && role === 'decoder' ? [zeros(`${name}.bias`, vocabulary[language])] : [];
    return [
      [`${name}.weight`, { shape: [vocabulary[language], width], initial: 'embedding', gain: EMBEDDING_GAIN }],
      ...bias,
    ];
  });
  const layers = Object.entries(stacks).flatMap(([name, stack]) => [
    ...Array.from({ length: stack.layers }, (_, index) => layer(`${name}.${index}`, stack.memories)).flat(),
    ...(norm === 'pre' ? layerNorm(name) : []),
  ]);
  return Object.fromEntries([...tables, ...layers]);
}

/** Each parameter has a generator of its own, so adding a plug-in leaves the other weights as they were. */
export function initialWeights(parameters: Record<string, Parameter>, seed: number): Weights {
  return mapValues(parameters, ({ shape, initial, gain = 1 }, name) => {
    const random = new Random(seed, 'weights', name);
    const columns = shape[shape.length - 1];
    const range = Math.sqrt(6 / (shape[0] + columns));
    const draw = {
      zeros: () => 0,
      ones: () => 1,
      xavier: () => (2 * random.uniform() - 1) * range,
      embedding: () => random.normal() / Math.sqrt(columns),
    }[initial];
    return { data: new Float32Array(sizeOfShape(shape)).map(() => gain * draw()), shape };
  });
}

export function countParameters(parameters: Record<string, { shape: number[] }>): number {
  return Object.values(parameters).reduce((total, { shape }) => total + sizeOfShape(shape), 0);
}
