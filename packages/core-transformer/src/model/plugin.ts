import type { Random } from '@honyaku/common';
import type { ParallelRecord, Translation, TranslationRequest } from '@honyaku/corpus';
import type { Execution, Tensor } from '@honyaku/engine';
import type { Tokenizer } from '@honyaku/subword';
import type { z } from 'zod';
import type { Example, Feature } from '../data/example.js';
import type { AttentionSite, BlockSite } from '../network/attention.js';
import type { Forward } from '../network/forward.js';
import type { PassSite } from '../network/stack.js';
import type { Architecture, Direction, Side } from './architecture.js';
import type { Model } from './network.js';
import type { Parameter } from './parameters.js';
import type { Shape } from './shape.js';

export type Tokenizers = Record<Side, Tokenizer>;

/** A technique's files in the model folder, by name. */
export type Files = Record<string, Uint8Array>;

/**
 * The files of a slow step, which `make` gives unless the step cache has them. The training data is part of the key,
 * and `inputs` is JSON for all else that they depend on. The name is of lower-case letters and hyphens.
 */
export type Keep = (name: string, inputs: unknown, make: () => Promise<Files>) => Promise<Files>;

/** What a plug-in package or file exports as its default. */
export interface Technique<Options = unknown> {
  /** Its key under `techniques` in the configuration. */
  name: string;
  /** The npm package to name when a model needs this technique and lacks it. */
  package?: string;
  /** Its part of the configuration schema. The options as given are stored in the model. */
  options: z.ZodType<Options>;
  /** Learns files from the training data, once, before `create`. When fine-tuning, `earlier` is the parent's. */
  learn?(
    options: Options,
    records: AsyncIterable<ParallelRecord>,
    earlier?: Files,
    keep?: Keep,
  ): Files | Promise<Files>;
  create(setup: { options: Options; files: Files; shape: Shape; languages?: string }): Plugin;
}

/** Gives a technique's options their type. */
export function defineTechnique<Options>(technique: Technique<Options>): Technique<Options> {
  return technique;
}

/** A training or dev record, or a request to translate or score. */
export type Sentence = TranslationRequest & Partial<ParallelRecord>;

export interface Occasion {
  sentence: Sentence;
  tokenizers: Tokenizers;
  /** The side that `sentence.source` is in. In training it is always `source`. */
  input: Side;
  /** Present in training. `index` is the record's place among those that `learn` saw. */
  training?: { index: number; epoch: number; progress: number; random: Random };
  /** What this plug-in's `carry` returned for the sentence before, in the same document. */
  carried?: unknown;
  /** In training, what this plug-in's `study` gave for the record. */
  studied?: unknown;
}

export interface LossTerm {
  /** The term is `weight × sum / count`, with both totals taken over all the batches of a step. */
  sum(forward: Forward): Tensor;
  count(example: Example): number;
  /** A number, or a schedule over progress from 0 to 1. The default is 1. */
  weight?: number | ((progress: number) => number);
  /** The progress at which it starts. That begins a phase with its own graph, so until then the term costs nothing. */
  from?: number;
}

/** A technique, set up for one model. Every part is optional, and the hooks of several plug-ins run in turn. */
export interface Plugin {
  /** Added to the vocabulary. Text never encodes to them, and search never produces them. */
  reservedTokens?: string[];
  /** Which conditions of a request it reads. A request with one that no plug-in reads is refused. */
  accepts?: ('tags' | 'context')[];
  parameters?: Record<string, Parameter>;
  features?: Record<string, Feature>;
  losses?: Record<string, LossTerm>;
  /** Adds or rewires stacks, passes and directions, in place. */
  architecture?(architecture: Architecture): void;
  /**
   * Gives JSON for each training record in turn, which is cached with the encoded corpus and handed to `annotate`. It is
   * for what would be too slow to work out at every epoch, and may depend only on the options, files and arguments.
   */
  study?(records: AsyncIterable<ParallelRecord>, tokenizers: Tokenizers, keep: Keep): AsyncIterator<unknown>;
  /** Adds sequences, prefixes and features to an example, each time that it is put into a batch. */
  annotate?(example: Example, occasion: Occasion): void;
  /** Says that only losses read what `annotate` adds. Then the model can be exported, as it translates from text alone. */
  annotatesForLosses?: boolean;
  /** Changes a pass's token embeddings `[tokens, width]`, before the positions are added. No row may read another. */
  embedTokens?(embeddings: Tensor, site: PassSite): Tensor;
  /** Changes a pass's input `[tokens, width]`, after the positions are added. */
  embed?(embeddings: Tensor, site: PassSite): Tensor;
  /** Changes a block's queries `[tokens, width]`, in which the heads lie side by side. No row may read another. */
  attentionQueries?(queries: Tensor, site: BlockSite): Tensor;
  /** Changes scores `[sentence, head, query, key]`, before the mask and the softmax. */
  attentionScores?(scores: Tensor, site: AttentionSite): Tensor;
  /** Joins what a layer read from each memory, `[tokens, width]`. With no answer from any plug-in they are added. */
  joinMemories?(read: Record<string, Tensor>, site: PassSite & { layer: number }): Tensor | undefined;
  /**
   * What to hand to `annotate` for the next sentence of the document, as JSON. With it, documents are translated in
   * order. In training and scoring, `translation` is the reference.
   */
  carry?(carried: unknown, sentence: Sentence, translation: Translation): unknown;
  /** Limits `carry` to the direction that reads this side. Lines in the other need not wait for each other. */
  carriesFrom?: Side;
  /** Further figures for a validation, by name. `dev` holds the pairs as requests in the direction, with their fields. */
  measure?(model: Model, direction: Direction, dev: Sentence[], execution: Execution): Promise<Record<string, number>>;
}
