import { rmSync } from 'node:fs';
import { mkdir, mkdtemp, readdir, stat } from 'node:fs/promises';
import { join } from 'node:path';
import { HonyakuError, isHonyakuError, onFile } from '@honyaku/common';
import { defaultCacheFolder } from '@honyaku/core-transformer';
import type { TranslatorSettings } from './settings.js';

const SIGNALS = ['SIGINT', 'SIGTERM', 'SIGHUP'] as const;

async function holdsAnything(folder: string): Promise<boolean> {
  const names = await readdir(folder).catch(() => []);
  return (await Promise.all(names.map((name) => stat(join(folder, name))))).some(({ size }) => size > 0);
}

/** Runs a job that Ctrl-C cancels, which a command in a process group of its own would otherwise outlive. */
export async function cancellably<Result>(job: (signal: AbortSignal) => Promise<Result>): Promise<Result> {
  const stopping = new AbortController();
  const stop = (name: string) => stopping.abort(new HonyakuError('translator', `Stopped by ${name}.`));
  for (const name of SIGNALS) process.once(name, stop);
  try {
    return await job(stopping.signal);
  } finally {
    for (const name of SIGNALS) process.off(name, stop);
  }
}

/**
 * Gives an outside translator a cache, which stays only if the job fails. No later run uses it unasked, since nothing
 * here can tell whether the translator has changed in between.
 */
export async function withRescue(
  settings: TranslatorSettings,
  job: (settings: TranslatorSettings, signal?: AbortSignal) => Promise<void>,
): Promise<void> {
  if ((settings.command ?? settings.url) === undefined) return job(settings);
  if (settings.cache !== undefined) return cancellably((signal) => job(settings, signal));
  const parent = defaultCacheFolder();
  const cache = await onFile('write', `the cache ${parent}`, async () => {
    await mkdir(parent, { recursive: true });
    return mkdtemp(join(parent, 'unfinished-'));
  });
  const remove = () => rmSync(cache, { recursive: true, force: true });
  process.once('exit', remove);
  await cancellably((signal) => job({ ...settings, cache }, signal)).catch(async (error) => {
    if (!(await holdsAnything(cache))) throw error;
    process.off('exit', remove);
    if (!isHonyakuError(error)) throw error;
    throw new HonyakuError(error.code, `${error.message} Its translations so far are kept: add --cache ${cache}`);
  });
}
