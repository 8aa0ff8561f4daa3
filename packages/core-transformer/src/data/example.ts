import type { Network } from '../model/network.js';
import type { Occasion } from '../model/plugin.js';

/** One sentence pair as the network takes it. Start and end tokens are added when it is batched. */
export interface Example {
  /** Token ids: `source`, `target` and any that plug-ins add. The one being translated into is absent. */
  sequences: Record<string, ArrayLike<number>>;
  /** Ids to put before a sequence wherever an encoder reads it. No decoder reads or predicts them. */
  prefixes: Record<string, number[]>;
  /** One number for the example, or one for each token of the feature's sequence, with null for a token that has none. */
  features: Record<string, number | ArrayLike<number | null>>;
}

/** A further input that goes with a sequence through batching. */
export interface Feature {
  sequence: string;
  /** A `position` is the index of a token in the same sentence. Core moves it past any prefix. */
  type: 'float' | 'int' | 'position';
}

export const plainExample = (sequences: Example['sequences']): Example => ({ sequences, prefixes: {}, features: {} });

/** `carried` holds each plug-in's state in the sentence's document, and `studied` what each found out before. */
export function makeExample(
  { plugins, tokenizers }: Network,
  sequences: Example['sequences'],
  occasion: Omit<Occasion, 'tokenizers' | 'carried' | 'studied'>,
  carried: unknown[] = [],
  studied: unknown[] = [],
): Example {
  const example = plainExample(sequences);
  plugins.forEach((plugin, i) =>
    plugin.annotate?.(example, { ...occasion, tokenizers, carried: carried[i], studied: studied[i] }),
  );
  return example;
}
