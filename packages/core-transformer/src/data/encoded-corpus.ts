import { closeSync, openSync, readFileSync, readSync } from 'node:fs';
import { join } from 'node:path';
import { Random } from '@honyaku/common';
import type { Network } from '../model/network.js';
import { sha256 } from '../storage/safetensors.js';
import type { StepCache } from '../storage/step-cache.js';
import { withCarried } from './documents.js';
import { encodeCorpus, PAIRS, SUMMARY, type CorpusSummary } from './encode-corpus.js';
import { PAIR_FORMAT, PackedPairs } from './pair-format.js';
import { withStudies } from './studies.js';
import { cacheKeyOf, type TrainingSet } from './training-set.js';

/** About 64 MB, or a few hundred thousand pairs. */
const WINDOW_CHUNKS = 2048;

/** A corpus on disk, as token ids. An epoch reads it in windows, each of chunks drawn from all over the file. */
export class EncodedCorpus {
  readonly summary: CorpusSummary;
  readonly windows: number;
  private readonly file: number;

  constructor(folder: string, windowChunks = WINDOW_CHUNKS) {
    this.summary = JSON.parse(readFileSync(join(folder, SUMMARY), 'utf8')) as CorpusSummary;
    this.windows = Math.ceil((this.summary.offsets.length - 1) / windowChunks);
    // It stays open, so that clearing the cache does not stop a run.
    this.file = openSync(join(folder, PAIRS), 'r');
  }

  /** Encodes the set, unless the cache has it. */
  static async open(set: TrainingSet, network: Network, maxLength: number, cache: StepCache) {
    const { tokenizers, plugins } = network;
    const keepRecords = plugins.some((plugin) => 'annotate' in plugin);
    const vocabularies = sha256([tokenizers.source.serialize(), tokenizers.target.serialize()]);
    const { records: carrying, hash: carried } = await withCarried(set.train, plugins);
    const { records, key: studied } = withStudies(carrying, set, network, cache);
    const inputs = { format: PAIR_FORMAT, ...cacheKeyOf(set), vocabularies, maxLength, keepRecords, carried, studied };
    const encode = (folder: string) => encodeCorpus(records, { tokenizers, maxLength, keepRecords }, folder);
    return new EncodedCorpus(await cache.step('encoded-corpus', inputs, encode));
  }

  readWindow(seed: number, epoch: number, window: number): PackedPairs {
    const { offsets } = this.summary;
    const order = new Random(seed, 'chunks', epoch).shuffle([...offsets.keys()].slice(0, -1));
    const chunks = order.filter((_, place) => place % this.windows === window).sort((a, b) => a - b);
    const sizeOf = (chunk: number) => offsets[chunk + 1] - offsets[chunk];
    const data = new Int32Array(chunks.reduce((total, chunk) => total + sizeOf(chunk), 0) / 4);
    let filled = 0;
    for (const chunk of chunks) filled += readSync(this.file, data, filled, sizeOf(chunk), offsets[chunk]);
    return new PackedPairs(data);
  }

  close(): void {
    closeSync(this.file);
  }
}
