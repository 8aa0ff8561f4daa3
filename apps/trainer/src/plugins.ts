import { resolve, sep } from 'node:path';
import { pathToFileURL } from 'node:url';
import { HonyakuError } from '@honyaku/common';
import { loadModel, type Model, type Technique } from '@honyaku/core-transformer';
import { resolve as resolvePackage } from 'import-meta-resolve';
import { hashFile, isFile } from './experiment/work/content.js';
import { outlineOf } from './model-outline.js';

/** The project's own techniques. A name from a configuration or a model only ever picks from this table. */
const BUILT_IN = new Map<string, () => Promise<object>>([
  ['tagger', () => import('@honyaku/tagger')],
  ['context-nmt', () => import('@honyaku/context-nmt')],
  ['syncsyntax', () => import('@honyaku/syncsyntax')],
  ['dual-recon', () => import('@honyaku/dual-recon')],
]);

/** A package or a path, and the folder to look for it from. */
export interface PluginName {
  name: string;
  folder: string;
}

async function loadPlugin({ name, folder }: PluginName): Promise<Technique> {
  let technique: Partial<Technique> | undefined;
  try {
    const path = resolve(folder, name);
    const url = isFile(path)
      ? pathToFileURL(path).href
      : resolvePackage(name, pathToFileURL(resolve(folder) + sep).href);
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

/** What stands for a plug-in in a step's key: a file's hash, or a package's name. */
export const identifyPlugin = async ({ name, folder }: PluginName) =>
  isFile(resolve(folder, name)) ? hashFile(resolve(folder, name)) : name;

export const isBuiltIn = ({ name, package: from }: Technique) => BUILT_IN.has(name) && from === `@honyaku/${name}`;

export const techniquesIn = async (model?: string) => (await outlineOf(model)).techniques.map(({ name }) => name);

/** Adds the built-in techniques among `names`. Their order is fixed, since their tokens and weights follow it. */
export async function withBuiltIns(plugins: readonly Technique[], names: string[]): Promise<Technique[]> {
  const wanted = [...BUILT_IN].filter(([name]) => names.includes(name) && !plugins.some((own) => own.name === name));
  const loaded = await Promise.all(wanted.map(([, load]) => load()));
  return [...loaded.map((module) => (module as { default: Technique }).default), ...plugins];
}

/**
 * The plug-ins that the user's own flags and configuration name, which a model folder never does, and the built-in
 * techniques that `names` lists or `models` use.
 */
export async function loadPlugins(
  plugins: PluginName[],
  { names = [], models = [] }: { names?: string[]; models?: (string | undefined)[] } = {},
): Promise<Technique[]> {
  const own = [...new Set(await Promise.all(plugins.map(loadPlugin)))];
  return withBuiltIns(own, [...names, ...(await Promise.all(models.map(techniquesIn))).flat()]);
}

/** The plug-ins of `--plugin`, which are looked for from the working folder. */
export const loadFlagged = (plugins: string[]) => loadPlugins(plugins.map((name) => ({ name, folder: '.' })));

/** Loads a model with the user's plug-ins, and whichever built-in techniques it names. */
export async function loadModelWith(folder: string, plugins: readonly Technique[]): Promise<Model> {
  return loadModel(folder, { techniques: await withBuiltIns(plugins, await techniquesIn(folder)) });
}
