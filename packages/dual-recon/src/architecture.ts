import type { Architecture, Direction, Pass, Side } from '@honyaku/core-transformer';
import type { DualSettings } from './options.js';

/** Core's two stacks keep their names, so that a plain model can be fine-tuned into any of these. */
const STACK_OF = { source: 'encoder', target: 'decoder' } as const;

/** For the direction that reads each side: its reconstruction's pass and loss, and a separate reconstructor's stack. */
export const RECONSTRUCTION = {
  source: { pass: 'reconstruct', loss: 'reconstruction', stack: 'reconstructor' },
  target: { pass: 'reverseReconstruct', loss: 'reverseReconstruction', stack: 'reverseReconstructor' },
} as const;

export const REVERSE = { encode: 'reverseEncode', decode: 'reverseDecode', loss: 'reverseTranslation' } as const;

/** A pass that writes `language` while it attends to the states of the pass `read`. */
function decoderPass(name: string, language: Side, read: string, stack: string = STACK_OF[language]): Pass {
  return { name, stack, role: 'decoder', language, sequence: language, memories: { cross: read } };
}

/** As an encoder the stack still reads no memory, so that block then adds nothing. */
function letSourceStackDecode({ stacks }: Architecture): void {
  const { memories } = stacks[STACK_OF.source];
  if (!memories.includes('cross')) memories.push('cross');
}

/** `ja-en` becomes `en-ja`. A pair such as `en-en` would not change, so its sides name the way back. */
function reversed(name: string): string {
  const turned = name.split('-').reverse().join('-');
  return turned === name ? 'target-source' : turned;
}

export function addReverseDirection(architecture: Architecture): void {
  const { passes, directions } = architecture;
  letSourceStackDecode(architecture);
  const read = { stack: STACK_OF.target, language: 'target', sequence: 'target' } as const;
  passes.push(
    { name: REVERSE.encode, role: 'encoder', ...read, memories: {} },
    decoderPass(REVERSE.decode, 'source', REVERSE.encode),
  );
  directions.push({ name: reversed(directions[0].name), input: 'target', pass: REVERSE.decode });
}

/** It attends to the direction's decoder alone, so no tag or context reaches it but through those states. */
export function addReconstruction(architecture: Architecture, direction: Direction, settings: DualSettings): void {
  const { stacks, passes } = architecture;
  const { pass, stack } = RECONSTRUCTION[direction.input];
  const isSeparate = settings.reconstruction === 'separate';
  if (isSeparate) stacks[stack] = { layers: stacks[STACK_OF.target].layers, memories: ['cross'] };
  else letSourceStackDecode(architecture);
  passes.push(decoderPass(pass, direction.input, direction.pass, isSeparate ? stack : undefined));
  direction.rescoring = { pass, weight: settings.weight };
}
