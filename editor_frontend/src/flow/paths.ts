// Paths such as `$.order.lines.0.price`. The grammar is that of flowstudio/language/paths.py.
import { parseJson } from "../api/json";
import { memoize } from "./memoize";
import { getIn, isList } from "./tree";

export interface Path {
  keys: string[];
  inRun: boolean;
}

const ROOT = /^\$(run)?(?=$|[.[])/;
const KEY = /\.([^.[]+)|\.?\[(?:("(?:[^"\\]|\\.)*")|([0-9]+))\]/y;

export const isPlainKey = (key: string): boolean => key === key.trim() && /^[\p{L}\p{M}\p{N} _-]+$/u.test(key);

export const isPosition = (key: string): boolean => /^(0|[1-9][0-9]{0,17})$/.test(key);

export const parsePath = memoize((text): Path | null => {
  let rest = text.trim();
  const root = ROOT.exec(rest);
  if (root) rest = rest.slice(root[0].length);
  else if (!rest.startsWith("[")) rest = `.${rest}`;
  const keys: string[] = [];
  KEY.lastIndex = 0;
  while (KEY.lastIndex < rest.length) {
    const found = KEY.exec(rest);
    if (!found || (found[1] !== undefined && !isPlainKey(found[1]))) return null;
    try {
      keys.push(found[1] ?? found[3] ?? (parseJson(found[2] ?? "") as string));
    } catch {
      return null;
    }
  }
  return { keys, inRun: Boolean(root?.[1]) };
});

export function formatPath({ keys, inRun }: Path): string {
  return (
    (inRun ? "$run" : "$") + keys.map((key) => (isPlainKey(key) ? `.${key}` : `[${JSON.stringify(key)}]`)).join("")
  );
}

export const statePath = (...keys: string[]): string => formatPath({ keys, inRun: false });

/** One spelling for all the ways to write a path. */
export const normalPath = memoize((text) => {
  const path = parsePath(text);
  return path ? formatPath(path) : text;
});

export function valueAt(state: unknown, text: string): unknown {
  const path = parsePath(text);
  if (!path || path.inRun) return undefined;
  return path.keys.reduce<unknown>(
    (value, key) => (isList(value) && key === "length" ? value.length : getIn(value, [key])),
    state,
  );
}
