import { resolve } from 'node:path';
import { HonyakuError } from '@honyaku/common';
import { isTree, type Tree } from '../../config/from-flags.js';

/** The keys under which paths are found. */
const WITH_PATHS = ['data', 'tests', 'outputs', 'from', 'out', 'store', 'cache', 'decoding', 'rerank'];
const VARIABLE = /^\$(?:([A-Z_][A-Z\d_]*)|\{(\w+)\})(?=\/|$)/;

function expand(value: unknown): unknown {
  if (Array.isArray(value)) return value.map(expand);
  if (isTree(value)) return Object.fromEntries(Object.entries(value).map(([key, inner]) => [key, expand(inner)]));
  if (typeof value !== 'string') return value;
  return value.replace(VARIABLE, (_, bare?: string, braced?: string) => {
    const name = bare ?? braced!;
    if (process.env[name]) return resolve(process.env[name]);
    const cure = name === 'HONYAKU_DATA' ? 'a folder that "honyaku data get" has filled' : 'its place on this machine';
    throw new HonyakuError('option', `${value} needs the environment variable ${name}; set it to ${cure}.`);
  });
}

/** Replaces the `$NAME` that starts a path. A translator's command is left to its shell. */
export function expandVariables(tree: Tree): Tree {
  const { translator } = tree;
  if (isTree(translator) && !translator.command) tree = { ...tree, translator: expand(translator) };
  return Object.fromEntries(
    Object.entries(tree).map(([key, value]) => [key, WITH_PATHS.includes(key) ? expand(value) : value]),
  );
}
