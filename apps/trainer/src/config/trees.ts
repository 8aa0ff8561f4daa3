import { isDeepStrictEqual } from 'node:util';
import { isTree, type Tree } from './from-flags.js';

export const pick = (tree: Tree, keys: string[]): Tree =>
  Object.fromEntries(Object.entries(tree).filter(([key]) => keys.includes(key)));

export const omit = (tree: Tree, keys: string[]): Tree =>
  Object.fromEntries(Object.entries(tree).filter(([key]) => !keys.includes(key)));

/** Lays changes over settings, key by key. `null` removes a key. A list replaces a list, and a corpus a corpus. */
export function merge(base: Tree, changes: Tree, isData = false): Tree {
  const merged = Object.entries({ ...base, ...changes }).map(([key, value]) => {
    if (isData || !isTree(value)) return [key, value];
    return [key, merge(isTree(base[key]) ? base[key] : {}, value, key === 'data')];
  });
  return Object.fromEntries(merged.filter(([, value]) => value !== null)) as Tree;
}

/** Leaves only what differs from the defaults, at any depth. */
export function withoutDefaults(tree: Tree, defaults: Tree): Tree {
  const entries = Object.entries(tree).map(([key, value]): [string, unknown] => {
    return [key, isTree(value) && isTree(defaults[key]) ? withoutDefaults(value, defaults[key]) : value];
  });
  const isDefault = (key: string) => isDeepStrictEqual(tree[key], defaults[key]);
  return Object.fromEntries(entries.filter(([key]) => !isDefault(key)));
}

/** Names a fault's key for `parseOptions`, in the section at `place`. */
export const keyWithin = (place: string) => (key: string) => (key ? `${place}.${key}` : place);
