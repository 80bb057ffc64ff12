// The settings of a tool that name a column of a list, and the parts of its result that are that list's items.
import { TOOL_MARKS } from "../api/draft.generated";
import { own } from "../api/json";
import type { Key, Step } from "./model";
import { type Path, parsePath, formatPath } from "./paths";
import { wholePath } from "./templates";
import { getIn, isList } from "./tree";

/** See flowstudio/language/checker/tool_inputs.py. In `at`, "*" stands for each item of a list. */
export interface Mark {
  at: string[];
  columnOf?: string;
  comparedWith?: string;
  typeOf?: string;
  itemOf?: string;
}

export const marksOf = (step: Step): Mark[] => own<Mark[]>(TOOL_MARKS, step.tool ?? "") ?? [];

/** The keys of each place in a step's input that a mark stands for. */
export function markedKeys(value: unknown, [key, ...rest]: string[]): Key[][] {
  if (key === undefined) return [[]];
  const keys: Key[] = key === "*" ? [...(isList(value) ? value : []).keys()] : [key];
  return keys.flatMap((first) => markedKeys(getIn(value, [first]), rest).map((others) => [first, ...others]));
}

/** The path that is the whole of a setting, if one is. */
export function pathIn(step: Step, keys: Key[]): Path | undefined {
  const text = getIn(step.input, keys);
  return (typeof text === "string" && parsePath(wholePath(text) ?? "!")) || undefined;
}

/** The path of a column in the list's first item, which stands for them all. No column means the item itself. */
export function columnPath(list: Path, column = ""): string {
  const keys = column ? (parsePath(column)?.keys ?? [column]) : [];
  return formatPath({ ...list, keys: [...list.keys, "0", ...keys] });
}

/** The reverse of `columnPath`. */
export function columnOf(list: Path, path: string): string {
  const keys = parsePath(path)?.keys.slice(list.keys.length + 1) ?? [];
  const [only = ""] = keys;
  if (keys.length <= 1 && (parsePath(only)?.keys[0] ?? only) === only) return only;
  return formatPath({ keys, inRun: false }).replace(/^\$\.?/, "");
}

/** The path that a column, or a setting that holds one value, reads. */
export function pathRead(step: Step, keys: Key[]): string | undefined {
  const mark = marksOf(step).find(
    ({ at, columnOf }) => columnOf && at.length === keys.length && at.every((key, n) => key === "*" || key === keys[n]),
  );
  const path = pathIn(step, mark?.columnOf ? [mark.columnOf] : keys);
  if (!path || !mark) return path && formatPath(path);
  const column = getIn(step.input, keys) ?? "";
  return typeof column === "string" && !column.includes("{{") ? columnPath(path, column) : undefined;
}
