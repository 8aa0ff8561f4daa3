import { trainingSchema, type Technique } from '@honyaku/core-transformer';
import { filesOf } from '@honyaku/corpus';
import type { Execution } from '@honyaku/engine';
import { z } from 'zod';
import { corporaIn, openData } from '../../config/data-config.js';
import { executionFields, settleExecution, type ExecutionSettings } from '../../config/execution.js';
import { pick } from '../../config/trees.js';
import { identifyPlugin, isBuiltIn, loadPlugins } from '../../plugins.js';
import { preludesOf } from '../../preludes/index.js';
import type { Prelude, Task } from '../../preludes/prelude.js';
import type { ModelRow } from '../file/rows.js';
import { guardAgainstChange, hashFile, hashJson, hashModel, hashShortlist, isFile, modelFiles } from './content.js';
import { hashesOf, type Hashes } from './model-key.js';

type Settings = ModelRow['settings'];

/** What a row's models are made from, opened and checked. */
export interface Materials {
  /** Before its preludes, and with no seed of its own. */
  task: Task;
  preludes: Prelude[];
  techniques: Technique[];
  execution: ExecutionSettings;
  /** Finds the device. Rows that are done never ask, so they can be scored on a machine that lacks it. */
  settled: () => Promise<Execution>;
  hashes: Hashes;
  shortlistHash?: string;
  checkUnchanged: () => void;
}

/** Calls `make` once for each distinct JSON value. */
export function once<Input, Output>(make: (input: Input) => Output): (input: Input) => Output {
  const made = new Map<string, Output>();
  return (input) => made.getOrInsertComputed(JSON.stringify(input), () => make(input));
}

async function readData({ data: given, languages, from }: Pick<Settings, 'data' | 'languages' | 'from'>) {
  const checkUnchanged = guardAgainstChange([
    ...corporaIn(given).flatMap(filesOf),
    ...(from ? await modelFiles(from) : []),
  ]);
  const data = await openData(given, languages);
  return { data, hashes: await hashesOf(data, from), checkUnchanged };
}

/** The files and model folders that preludes read. */
async function readExtras(paths: string[]) {
  const files = await Promise.all(paths.map(async (path) => (isFile(path) ? [path] : modelFiles(path))));
  const checkUnchanged = guardAgainstChange(files.flat());
  const hashes = await Promise.all(paths.map((path) => (isFile(path) ? hashFile(path) : hashModel(path))));
  return { hash: paths.length > 0 ? hashJson(hashes) : undefined, checkUnchanged };
}

/** Opens rows' materials. Data that several rows share is read once. */
export function materialsOpener(folder: string): (row: ModelRow, parent?: Materials) => Promise<Materials> {
  const [read, extrasAt] = [once(readData), once(readExtras)];
  const settle = once((execution: ExecutionSettings) => settleExecution(execution));
  return async ({ settings, search: { shortlist } }, parent) => {
    const { plugins, ...execution } = z.object(executionFields).parse(settings);
    const inherited = parent?.techniques.filter(isBuiltIn).map(({ name }) => name) ?? [];
    const used = { names: [...Object.keys(settings.techniques), ...inherited], models: [settings.from] };
    const named = plugins.map((name) => ({ name, folder }));
    const techniques = await loadPlugins(named, used);
    const opened = await read({ data: settings.data, languages: settings.languages, from: settings.from });
    const task = { data: opened.data, options: pick(settings, Object.keys(trainingSchema.shape)), techniques, folder };
    const preludes = await preludesOf(task);
    const extras = await extrasAt(preludes.flatMap((prelude) => prelude.reads?.(task) ?? []));
    const hashes = { ...opened.hashes, plugins: await Promise.all(named.map(identifyPlugin)), preludes: extras.hash };
    const checkUnchanged = () => [opened, extras].forEach((files) => files.checkUnchanged());
    const shortlistHash = await hashShortlist(shortlist);
    const settled = () => settle(execution);
    return { task, preludes, hashes, shortlistHash, techniques, execution, settled, checkUnchanged };
  };
}
