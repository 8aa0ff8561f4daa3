import { MAX_POSITIONS, type Example, type Plugin, type Side, type Tokenizers } from '@honyaku/core-transformer';
import type { ContextSettings } from './options.js';

export const SEPARATOR = '<context>';

/** A way for the network to read context. */
export interface Reader extends Pick<Plugin, 'architecture'> {
  give(example: Example, context: Record<Side, string[]>, tokenizers: Tokenizers): void;
}

const sidesOf = (settings: ContextSettings) =>
  (['source', 'target'] as const).filter((side) => settings[`${side}Sentences`] > 0);

const lastOf = (ids: number[], count: number) => ids.slice(Math.max(0, ids.length - count));

/** Each sentence's tokens, with a separator after it. */
const separated = (texts: string[], tokenizer: Tokenizers[Side]) =>
  texts.flatMap((text) => [...tokenizer.encode(text), tokenizer.reserved.get(SEPARATOR)!]);

/** Names a side's sequence, its pass, and the block with which the decoder reads it. */
const memoryOf = (side: Side) => `${side}Context`;

/**
 * An encoder of its own reads the context, and each decoder layer adds what it finds there to what it finds in the
 * source. A new block starts by adding little, so a plain model that is fine-tuned starts close to where it was.
 */
export function twoEncoders(settings: ContextSettings): Reader {
  const sides = sidesOf(settings);
  return {
    architecture({ stacks, passes }) {
      const decode = passes.find(({ name }) => name === 'decode')!;
      stacks.context = { layers: settings.layers ?? 1, memories: [] };
      for (const language of sides) {
        const name = memoryOf(language);
        const pass = { name, stack: 'context', role: 'encoder', language, sequence: name, memories: {} } as const;
        passes.splice(passes.indexOf(decode), 0, pass);
        stacks[decode.stack].memories.push(name);
        // Other passes may share the old object, and the context belongs to this direction alone.
        decode.memories = { ...decode.memories, [name]: name };
      }
    },
    // Core's end token follows the last sentence. It is also all of an empty context, so attention always has a key.
    give({ sequences }, context, tokenizers) {
      for (const side of sides) {
        const ids = separated(context[side], tokenizers[side]).slice(0, -1);
        sequences[memoryOf(side)] = lastOf(ids, settings.maxTokens);
      }
    },
  };
}

/** For the end token, and for prefixes that later plug-ins add. */
const SPARE_POSITIONS = 24;

/** The one encoder reads the context before the source. As a prefix, it is never predicted or reconstructed. */
export function concatenation(settings: ContextSettings): Reader {
  return {
    give({ sequences, prefixes }, context, tokenizers) {
      // The encoder knows only the source's vocabulary, and a reference must look as the model would write it.
      const encode = (side: Side) => {
        const texts = context[side].map((text) => tokenizers[side].prepare(text));
        return lastOf(separated(texts, tokenizers.source), settings.maxTokens + 1);
      };
      const others = prefixes.source ?? [];
      const room = MAX_POSITIONS - SPARE_POSITIONS - others.length - sequences.source.length;
      prefixes.source = [...others, ...lastOf(sidesOf(settings).flatMap(encode), room)];
    },
  };
}
