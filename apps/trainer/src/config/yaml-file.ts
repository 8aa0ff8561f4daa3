import { HonyakuError } from '@honyaku/common';
import { readLines } from '@honyaku/common/lines';
import { parse } from 'yaml';
import type { FlagValues } from '../cli/flags.js';
import { isTree, withKey, type Tree } from './from-flags.js';

/** `origin` names where the text came from, for the message. */
function parseYaml(text: string, origin: string): unknown {
  try {
    return parse(text, { logLevel: 'error', merge: true });
  } catch (cause) {
    const problem = (cause as Error).message.split('\n')[0].replace(/:$/, '');
    throw new HonyakuError('option', `${origin} is not valid YAML; mend it: ${problem}.`, { cause });
  }
}

/** Lays each `--set key=value` over a tree. */
export function applySettings(base: Tree, settings: FlagValues[string]): Tree {
  return ((settings ?? []) as string[]).reduce((tree, setting) => {
    const [, key, value] = /^([^=]+)=(.+)$/s.exec(setting) ?? [];
    if (!key) throw new HonyakuError('option', `--set ${setting}: write key=value, with dots between a key's levels.`);
    return withKey(tree, key, parseYaml(value, `--set ${setting}`));
  }, base);
}

export async function readYamlFile(path: string): Promise<Tree> {
  const tree = parseYaml((await readLines(path)).join('\n'), path) ?? {};
  if (!isTree(tree))
    throw new HonyakuError('option', `${path} holds no options; write "key: value" lines, such as "out: model".`);
  // A section whose keys are all commented out reads as null.
  return Object.fromEntries(Object.entries(tree).filter(([, value]) => value !== null));
}
