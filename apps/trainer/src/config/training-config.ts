import { dirname, isAbsolute, join } from 'node:path';
import { HonyakuError } from '@honyaku/common';
import { parseOptions, trainingSchema, type TrainingOptions } from '@honyaku/core-transformer';
import { z } from 'zod';
import { executionFlags } from '../cli/execution.js';
import type { FlagValues } from '../cli/flags.js';
import { trainFlags } from '../cli/train.js';
import { executionFields } from './execution.js';
import { applyFlags, flagFor, isTree, withKey, type Tree } from './from-flags.js';
import { parseYaml, readYamlFile } from './yaml-file.js';

const files = z.strictObject({ source: z.string().min(1), target: z.string().min(1) });
const corpora = z.preprocess(
  (given) => (Array.isArray(given) ? (given as unknown[]) : [given ?? {}]),
  z.array(files).min(1),
);

/** The one schema of `honyaku train`, for its flags and its YAML file. */
const configSchema = z.strictObject({
  data: z.preprocess((given) => given ?? {}, z.strictObject({ train: corpora, dev: files.optional() })),
  ...trainingSchema.shape,
  ...executionFields,
});

const PATH_KEY = /^(out|from|cache|data\.(train(\.\d+)?|dev)\.(source|target))$/;

/** Makes the paths in a YAML file start from its folder, so that it means the same from anywhere. */
function rebase(value: unknown, folder: string, key = ''): unknown {
  const inner = (name: string | number) => (key ? `${key}.${name}` : `${name}`);
  if (Array.isArray(value)) return value.map((item, index) => rebase(item, folder, inner(index)));
  if (isTree(value)) return Object.fromEntries(Object.entries(value).map(([k, v]) => [k, rebase(v, folder, inner(k))]));
  return typeof value === 'string' && PATH_KEY.test(key) && !isAbsolute(value) ? join(folder, value) : value;
}

function applySetting(tree: Tree, setting: string): Tree {
  const [, key, value] = /^([^=]+)=(.+)$/s.exec(setting) ?? [];
  if (!key) throw new HonyakuError('option', `--set ${setting}: write key=value, as in training.dropout=0.2.`);
  return withKey(tree, key, parseYaml(value, `--set ${setting}`));
}

export async function readTrainingConfig(path: string | undefined, { set, plugin, ...values }: FlagValues) {
  const flags = [...trainFlags, ...executionFlags];
  const folder = dirname(path ?? '.');
  const fromFile = path === undefined ? {} : (rebase(await readYamlFile(path), folder) as Tree);
  const given = ((set ?? []) as string[]).reduce(applySetting, applyFlags(flags, values, fromFile));
  const describe = (key: string) => {
    const flag = flagFor(flags, key.replace('train.0.', 'train.'));
    return path === undefined
      ? (flag ?? (key || '--set'))
      : [path, key].filter(Boolean).join(': ') + (flag ? ` (${flag})` : '');
  };
  const { data, plugins, device, threads, eager } = parseOptions(configSchema, given, describe);
  // Core gets the options as given, since it tells runs apart by them.
  const options = Object.fromEntries(Object.entries(given).filter(([key]) => key in trainingSchema.shape));
  return {
    data,
    options: options as TrainingOptions,
    execution: { device, threads, eager },
    plugins: [
      ...plugins.map((name) => ({ name, folder })),
      ...((plugin ?? []) as string[]).map((name) => ({ name, folder: '.' })),
    ],
  };
}
