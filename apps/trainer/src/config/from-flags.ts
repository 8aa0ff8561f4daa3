import { HonyakuError, isObject } from '@honyaku/common';
import { Option } from 'commander';
import type { Flag, FlagValues } from '../cli/flags.js';

export type Tree = Record<string, unknown>;

export const isTree: (value: unknown) => value is Tree = isObject;

/** A copy of `tree` with a value at a dotted key, in which a number from 0 picks an item of a list. */
export function withKey(tree: Tree, key: string, value: unknown): Tree {
  const [first, ...rest] = key.split('.');
  if (rest.length === 0) return { ...tree, [first]: value };
  const inner = tree[first] ?? {};
  if (isTree(inner)) return { ...tree, [first]: withKey(inner, rest.join('.'), value) };
  if (Array.isArray(inner) && /^\d+$/.test(rest[0]) && Number(rest[0]) < inner.length) {
    return { ...tree, [first]: Object.values(withKey({ ...inner }, rest.join('.'), value)) };
  }
  throw new HonyakuError(
    'option',
    `"${first}" is a list or a single value, with no key "${rest[0]}"; edit it in the YAML file.`,
  );
}

/** Lays the given flags over `base`, each at its key. */
export function applyFlags(flags: Flag[], values: FlagValues, base: Tree = {}): Tree {
  return flags.reduce((tree, { flag, key, type }) => {
    const value = values[new Option(flag).attributeName()];
    if (value === undefined) return tree;
    // What is not a number stays text, for the schema to refuse.
    const isNumber = type === 'number' && value !== '' && !Number.isNaN(Number(value));
    return withKey(tree, key, isNumber ? Number(value) : value);
  }, base);
}

export function flagFor(flags: Flag[], key: string): string | undefined {
  // The key of an item in a list ends with its number.
  const found = flags.find((flag) => flag.key === key.replace(/\.\d+$/, ''));
  return found && new Option(found.flag).long;
}
