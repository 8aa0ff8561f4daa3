import { HonyakuError } from '@honyaku/common';
import type { Shape } from './shape.js';

/** A side of the corpus. It chooses a tokenizer and an embedding table. */
export type Side = 'source' | 'target';

/** A set of layers with their weights. Any number of passes may run through it. */
export interface Stack {
  layers: number;
  /** Each layer has one cross-attention block of each of these names. */
  memories: string[];
}

/** One run of one sequence through one stack. */
export interface Pass {
  name: string;
  stack: string;
  /** An encoder sees its whole sequence and its prefix. A decoder sees only the past, and predicts the next token. */
  role: 'encoder' | 'decoder';
  language: Side;
  /** Which of an example's sequences it reads. */
  sequence: string;
  /** For each of the stack's memories, the earlier pass whose states it attends to. One left out adds nothing. */
  memories: Record<string, string>;
}

/** A way to translate: the side that a request's text is in, and the decoder pass that produces the other. */
export interface Direction {
  name: string;
  input: Side;
  pass: string;
  /** A later decoder pass. When search is asked to rescore, its log-probability times the weight joins each score. */
  rescoring?: { pass: string; weight: number };
}

export interface Architecture {
  stacks: Record<string, Stack>;
  passes: Pass[];
  /** The first is the default. */
  directions: Direction[];
}

export const otherSide = (side: Side): Side => (side === 'source' ? 'target' : 'source');

/** The plain encoder-decoder, which plug-ins then change. */
export function encoderDecoder(shape: Shape, languages = 'source-target'): Architecture {
  return {
    stacks: {
      encoder: { layers: shape.encoderLayers, memories: [] },
      decoder: { layers: shape.decoderLayers, memories: ['cross'] },
    },
    passes: [
      { name: 'encode', stack: 'encoder', role: 'encoder', language: 'source', sequence: 'source', memories: {} },
      {
        name: 'decode',
        stack: 'decoder',
        role: 'decoder',
        language: 'target',
        sequence: 'target',
        memories: { cross: 'encode' },
      },
    ],
    directions: [{ name: languages, input: 'source', pass: 'decode' }],
  };
}

export function checkArchitecture({ stacks, passes, directions }: Architecture): void {
  const refuse = (problem: string) => new HonyakuError('option', `The plug-ins' architecture is wrong: ${problem}.`);
  const earlier = new Set<string>();
  for (const { name, stack, memories } of passes) {
    if (earlier.has(name)) throw refuse(`two passes are named "${name}"`);
    if (!(stack in stacks)) throw refuse(`the pass "${name}" uses the unknown stack "${stack}"`);
    for (const [memory, read] of Object.entries(memories)) {
      if (!stacks[stack].memories.includes(memory)) throw refuse(`the stack "${stack}" has no memory "${memory}"`);
      if (!earlier.has(read)) throw refuse(`the pass "${name}" reads "${read}", which does not come before it`);
    }
    earlier.add(name);
  }
  for (const { name, pass, rescoring } of directions) {
    const roles = [pass, rescoring?.pass ?? pass].map((each) => findPass(passes, each).role);
    if (roles.includes('encoder')) throw refuse(`the direction "${name}" needs a decoder pass`);
  }
}

export function findPass(passes: Pass[], name: string): Pass {
  const pass = passes.find((candidate) => candidate.name === name);
  if (pass) return pass;
  throw new HonyakuError('option', `There is no pass "${name}"; use one of ${passes.map((p) => p.name).join(', ')}.`);
}

/** Every pass whose states the given one depends on. */
export function passesBefore(passes: Pass[], pass: Pass): Pass[] {
  const read = Object.values(pass.memories).map((name) => findPass(passes, name));
  return [...new Set(read.flatMap((memory) => [...passesBefore(passes, memory), memory]))];
}
