import { join, resolve } from 'node:path';
import type { Technique, TrainingData } from '@honyaku/core-transformer';
import type { Execution } from '@honyaku/engine';
import { z } from 'zod';
import { filesOf, openData } from '../../config/data-config.js';
import { executionFields, settleExecution, type ExecutionSettings } from '../../config/execution.js';
import { loadPlugins } from '../../plugins.js';
import type { ModelRow } from '../file/rows.js';
import { guardAgainstChange, hashFile, hashModel, hashRecords, isFile, modelFiles } from './content.js';

type Settings = ModelRow['settings'];

/** What a row's models are made from, opened and checked. */
export interface Materials {
  data: TrainingData;
  techniques: Technique[];
  execution: ExecutionSettings;
  /** Finds the device. Rows that are done never ask, so they can be scored on a machine that lacks it. */
  settled: () => Promise<Execution>;
  /** These stand for the files in a step's key, wherever they lie. */
  hashes: { train: string; dev?: string; from?: string; plugins: string[] };
  shortlistHash?: string;
  checkUnchanged: () => void;
}

/** Calls `make` once for each distinct JSON value. */
function once<Input, Output>(make: (input: Input) => Output): (input: Input) => Output {
  const made = new Map<string, Output>();
  return (input) => {
    const key = JSON.stringify(input);
    if (!made.has(key)) made.set(key, make(input));
    return made.get(key)!;
  };
}

async function readData({ data: given, languages, from }: Pick<Settings, 'data' | 'languages' | 'from'>) {
  const corpora = [...given.train, given.dev ?? []].flat();
  const checkUnchanged = guardAgainstChange([...corpora.flatMap(filesOf), ...(from ? await modelFiles(from) : [])]);
  const data = await openData(given, languages);
  const [train, dev] = [await hashRecords(data.train), data.dev && (await hashRecords(data.dev))];
  return { data, hashes: { train, dev, from: from && (await hashModel(from)) }, checkUnchanged };
}

/** Opens rows' materials. Data that several rows share is read once. */
export function materialsOpener(folder: string): (row: ModelRow) => Promise<Materials> {
  const read = once(readData);
  const settle = once((execution: ExecutionSettings) => settleExecution(execution));
  const identify = async (name: string) => (isFile(resolve(folder, name)) ? hashFile(resolve(folder, name)) : name);
  return async ({ settings, search: { shortlist } }) => {
    const { plugins, ...execution } = z.object(executionFields).parse(settings);
    const techniques = await loadPlugins(plugins.map((name) => ({ name, folder })));
    const opened = await read({ data: settings.data, languages: settings.languages, from: settings.from });
    const hashes = { ...opened.hashes, plugins: await Promise.all(plugins.map(identify)) };
    const shortlistHash = shortlist && (await hashFile(join(shortlist, 'shortlist.json')));
    return { ...opened, hashes, shortlistHash, techniques, execution, settled: () => settle(execution) };
  };
}
