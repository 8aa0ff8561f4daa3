import { mkdtempDisposable, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { onFile } from '@honyaku/common';
import { train } from '@honyaku/core-transformer';
import type { TranslationRequest } from '@honyaku/corpus';
import { prepare } from '../../preludes/index.js';
import { idleWorkshop } from '../../preludes/workshop.js';
import { requestsFor } from '../file/oracle.js';
import { placeOfRow, within } from '../within.js';
import type { Plan } from './plan.js';
import type { Step } from './step.js';
import type { Training } from './training.js';
import { translateWith } from './translation.js';

const SAMPLE_CHARACTERS = 8;

function sampleOf(requests: TranslationRequest[]) {
  const request = requests.find(({ source, context }) => source.trim() && context?.length !== 0) ?? requests[0];
  return { ...request, source: [...request.source.trim()].slice(0, SAMPLE_CHARACTERS).join('') };
}

/**
 * Takes each row with work left up to its first update, and has the untrained model translate a few characters of each
 * test set. That finds what no schema can, such as a direction that the model will lack, before days go into the rows
 * above it. The vocabularies and encoded corpora stay in the cache for the real trainings. Preludes get stand-ins.
 */
export async function rehearse({ runs }: Plan, file: string): Promise<void> {
  await using scratch = await onFile('write', tmpdir(), () => mkdtempDisposable(join(tmpdir(), 'honyaku-rehearsal-')));
  const standIns = new Map<Step, string>();

  async function modelOf(training: Training): Promise<string> {
    const { step, parent, materials } = training;
    if (step.isDone) return step.folder;
    if (standIns.has(step)) return standIns.get(step)!;
    const from = parent && (await modelOf(parent.training));
    const out = join(scratch.path, `${standIns.size}`);
    const context = { ...(await materials.settled()), techniques: materials.techniques, signal: AbortSignal.abort() };
    const { data, options } = await prepare(training.taskFrom(from), materials.preludes, idleWorkshop);
    await train(data, { ...options, out }, context);
    await rm(join(out, 'training'), { recursive: true });
    standIns.set(step, out);
    return out;
  }

  for (const [row, own] of runs) {
    const run = own.find(({ translations }) => [...translations.values()].some((step) => !step.isDone));
    if (!run || !('search' in row)) continue;
    const { training, translations, check } = run;
    console.error(`Preparing and checking "${row.name}"`);
    await within(placeOfRow(file, row.name), async () => {
      if (!training || !('settings' in row)) return check?.();
      const samples = [...translations.keys()].map((test) => sampleOf(requestsFor(row, test)));
      await translateWith(await modelOf(training), training.materials, row.search, samples);
      await check?.(await modelOf(training));
    });
  }
}
