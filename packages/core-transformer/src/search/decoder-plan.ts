import type { Values } from '@honyaku/engine';
import type { BatchingNetwork } from '../data/batch.js';
import type { Pass } from '../model/architecture.js';
import type { SlotPlan } from './beam-slots.js';
import type { Padding } from './padding.js';

/** What a decoder's graphs and the code that runs them agree on. It is plain data, so a worker can be sent it. */
export interface DecoderPlan {
  network: BatchingNetwork;
  pass: Pass;
  /** The passes that run once for each batch, before the first step. */
  encoders: Pass[];
  padding: Padding;
  layers: number;
  vocabularySize: number;
  /** Whether each sentence has one row at every step. */
  single: boolean;
  /** Whether the caches stay on the device. */
  onDevice: boolean;
  /** Has a step give only the likeliest `count` tokens that are neither `banned` nor `always`, and then those `always`. */
  best?: { count: number; always: Int32Array; banned: Int32Array };
  /** Has a step give only these tokens, and then those on each sentence's own list. */
  common?: Int32Array;
}

/** Holds a batch's keys and values between steps. */
export interface Cache {
  /** Brings the cache up to date with a step, and writes the inputs that it is responsible for. */
  prepare(inputs: Values, kept: number[], plan: SlotPlan): void;
  /** Takes what it needs from the step's outputs. */
  store(outputs: Values): void;
  close(): void;
}

export const CACHE_PARTS = ['keys', 'values'] as const;
export const cacheName = (block: string, layer: number, part: string) => `cache/${block}/${layer}/${part}`;
export const isCached = (name: string) => name.startsWith('cache/');

/** In the order in which the layers run. */
export function cacheNames({ layers }: DecoderPlan, block: string): string[] {
  return Array.from({ length: layers }, (_, layer) => CACHE_PARTS.map((part) => cacheName(block, layer, part))).flat();
}

/** The output layer's rows for each sentence's own list. */
export const LISTED = { weight: 'cache/listed/weight', bias: 'cache/listed/bias' };
