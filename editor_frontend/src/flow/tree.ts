// Reading and changing JSON-like trees without mutation. What does not change keeps its identity.
import { isNumber, isObject, objectFrom } from "../api/json";
import type { Key } from "./model";

export type Tree = Record<string, unknown>;

export const isTree = (value: unknown): value is Tree => isObject(value);

export const isList = (value: unknown): value is unknown[] => Array.isArray(value);

export function getIn(value: unknown, keys: readonly Key[]): unknown {
  let found = value;
  for (const key of keys) {
    if (!(isTree(found) || isList(found)) || !Object.hasOwn(found, key)) return undefined;
    found = (found as Tree)[key];
  }
  return found;
}

/** Setting `undefined` removes the key, or the item from its list. */
export function setIn<T>(root: T, keys: readonly Key[], value: unknown): T {
  const [key, ...rest] = keys;
  if (key === undefined) return value as T;
  const old = getIn(root, [key]);
  if (old === undefined && value === undefined) return root;
  const changed = setIn(old, rest, value);
  if (changed === old) return root;
  if (typeof key === "number") {
    const list: unknown[] = isList(root) ? [...root] : [];
    list.splice(key, 1, ...(changed === undefined ? [] : [changed]));
    return list as T;
  }
  const entries = Object.entries(isTree(root) ? root : {});
  const kept = changed === undefined ? entries.filter(([name]) => name !== key) : [...entries, [key, changed] as const];
  return objectFrom(kept) as T;
}

export function mapList<T>(list: T[], change: (item: T, index: number) => T): T[] {
  const changed = list.map(change);
  return changed.every((item, index) => item === list[index]) ? list : changed;
}

export function mapTree<T extends object>(tree: T, change: (value: unknown, key: string) => unknown): T {
  let result = tree;
  for (const key in tree) {
    const value = change(tree[key], key);
    if (value !== tree[key]) result = objectFrom([...Object.entries(result), [key, value]]) as T;
  }
  return result;
}

export function same(a: unknown, b: unknown): boolean {
  if (a === b) return true;
  if (isNumber(a) && isNumber(b)) return String(a) === String(b);
  if (isList(a) && isList(b)) return a.length === b.length && a.every((item, index) => same(item, b[index]));
  if (!isTree(a) || !isTree(b)) return false;
  for (const key in a) if (!same(a[key], Object.hasOwn(b, key) ? b[key] : undefined)) return false;
  for (const key in b) if (b[key] !== undefined && !Object.hasOwn(a, key)) return false;
  return true;
}

export const startsWith = (keys: readonly Key[], prefix: readonly Key[]): boolean =>
  prefix.length <= keys.length && prefix.every((key, index) => String(key) === String(keys[index]));
