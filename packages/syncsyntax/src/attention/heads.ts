import { HonyakuError } from '@honyaku/common';
import type { Architecture, BlockSite, Direction, HeadPlace, Parameter, Shape, Side } from '@honyaku/core-transformer';
import { add, concat, mul, slice, type Tensor } from '@honyaku/engine';
import { SIDES } from '../sides.js';

/** The head that parses a language, as one pass runs it. */
export interface SyntaxHead extends HeadPlace {
  stack: string;
  language: Side;
}

/** The two heads that a direction runs. */
export interface HeadPair {
  encoder: SyntaxHead;
  decoder: SyntaxHead;
  /** The block with which the decoder reads that encoder. It may have others, for context. */
  cross: string;
}

/** From the option `key`, which counts from 1, to an index. */
export function layerIndex(key: string, layer: number, stack: string, { stacks }: Architecture): number {
  const { layers } = stacks[stack];
  if (layer <= layers) return layer - 1;
  const cause = `there is no layer ${layer} in the ${stack}`;
  throw new HonyakuError('option', `techniques.syncsyntax.${key}: ${cause}; give a number from 1 to ${layers}.`);
}

export function headsOf(architecture: Architecture, direction: Direction, layer?: number): HeadPair {
  const passNamed = (wanted: string) => architecture.passes.find(({ name }) => name === wanted)!;
  function headIn(pass: string): SyntaxHead {
    const { stack, language } = passNamed(pass);
    const usual = Math.floor(architecture.stacks[stack].layers / 2) + 1;
    return { pass, stack, language, layer: layerIndex('layer', layer ?? usual, stack, architecture), head: 0 };
  }
  const memories = Object.entries(passNamed(direction.pass).memories);
  const [cross, encoder] = memories.find(([, read]) => passNamed(read).sequence === direction.input)!;
  return { encoder: headIn(encoder), decoder: headIn(direction.pass), cross };
}

export function headParameters({ width, heads }: Shape): Record<string, Parameter> {
  const size = width / heads;
  return Object.fromEntries(
    SIDES.flatMap((language): [string, Parameter][] => [
      [`syncsyntax.${language}.form.weight`, { shape: [size, size], initial: 'xavier', gain: Math.SQRT1_2 }],
      [`syncsyntax.${language}.prior`, { shape: [size], initial: 'zeros' }],
    ]),
  );
}

/**
 * The biaffine score `U q · k / √d + b · k` is the ordinary score of the query `U q + √d b`. So only the first head's
 * queries change, and attention costs what it did.
 */
export function biaffineQueries(queries: Tensor, { forward }: BlockSite, language: Side): Tensor {
  const { width, heads } = forward.network.shape;
  const size = width / heads;
  const formed = forward.dense(`syncsyntax.${language}.form`, slice(queries, 1, 0, size)); // [tokens, headWidth]
  const first = add(formed, mul(forward.parameter(`syncsyntax.${language}.prior`), Math.sqrt(size)));
  return heads === 1 ? first : concat([first, slice(queries, 1, size, width)], 1);
}
