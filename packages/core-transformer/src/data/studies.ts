import { readdir, readFile, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { repeatable } from '@honyaku/common';
import { techniqueOptions, type Network } from '../model/network.js';
import type { Files, Keep } from '../model/plugin.js';
import { sha256 } from '../storage/safetensors.js';
import type { StepCache } from '../storage/step-cache.js';
import type { CarryingRecord } from './documents.js';
import type { Records } from './survey.js';
import { cacheKeyOf, type TrainingSet } from './training-set.js';

/** Keeps plug-ins' slow work on a training set in the step cache. */
export function keeperFor(set: TrainingSet, cache: StepCache): Keep {
  return async (name, inputs, make) => {
    const folder = await cache.step(name, { ...cacheKeyOf(set), inputs }, async (draft) => {
      for (const [file, bytes] of Object.entries(await make())) await writeFile(join(draft, `${file}.kept`), bytes);
    });
    const files: Files = {};
    for (const file of await readdir(folder))
      if (file.endsWith('.kept')) files[file.slice(0, -'.kept'.length)] = await readFile(join(folder, file));
    return files;
  };
}

/** Gives each of the set's records, as `given` has them, what the plug-ins' `study` found. `key` stands for all that. */
export function withStudies(given: Records, set: TrainingSet, network: Network, cache: StepCache) {
  const { plugins, techniques, tokenizers } = network;
  if (!plugins.some((plugin) => 'study' in plugin)) return { records: given };
  async function* records(): AsyncGenerator<CarryingRecord> {
    const studies = plugins.map((plugin) => plugin.study?.(set.train, tokenizers, keeperFor(set, cache)));
    for await (const record of given) {
      const studied: unknown[] = [];
      for (const study of studies) studied.push((await study?.next())?.value);
      yield { ...record, studied };
    }
    for (const study of studies) await study?.return?.();
  }
  const key = techniques.map(
    (use, i) => 'study' in plugins[i] && [use.technique.name, techniqueOptions(use), hashOf(use.files)],
  );
  return { records: repeatable(records), key };
}

function hashOf(files: Files = {}): string {
  const names = Object.keys(files).sort();
  return sha256(names.flatMap((name) => [name, files[name]]));
}
