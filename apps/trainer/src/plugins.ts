import { statSync } from 'node:fs';
import { resolve, sep } from 'node:path';
import { pathToFileURL } from 'node:url';
import { HonyakuError } from '@honyaku/common';
import type { Technique } from '@honyaku/core-transformer';
import { resolve as resolvePackage } from 'import-meta-resolve';

/** A package or a path, and the folder to look for it from. */
export interface PluginName {
  name: string;
  folder: string;
}

async function loadPlugin({ name, folder }: PluginName): Promise<Technique> {
  let technique: Partial<Technique> | undefined;
  try {
    const path = resolve(folder, name);
    const isFile = statSync(path, { throwIfNoEntry: false })?.isFile();
    const url = isFile ? pathToFileURL(path).href : resolvePackage(name, pathToFileURL(resolve(folder) + sep).href);
    technique = ((await import(url)) as { default?: typeof technique }).default;
  } catch (cause) {
    const problem = String((cause as Error).message).split('\n')[0];
    throw new HonyakuError('option', `Cannot load the plug-in ${name} (${problem}); check its path, or install it.`, {
      cause,
    });
  }
  if (technique?.name && technique.options && technique.create) return technique as Technique;
  throw new HonyakuError(
    'option',
    `${name} is not a plug-in; its default export must have a name, options and create.`,
  );
}

/** Only the user's own flags and configuration name plug-ins. A model folder never does. */
export async function loadPlugins(names: PluginName[]): Promise<Technique[]> {
  return [...new Set(await Promise.all(names.map(loadPlugin)))];
}
