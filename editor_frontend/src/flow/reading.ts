// A saved flow may have any fault of shape. Reading it leaves out what the editor could not show,
// and says so; a valid flow comes through untouched.
import type { Json } from "../api/json";
import {
  type Flow,
  KIND_TITLES,
  type Kind,
  type SettingShape,
  type Step,
  fits,
  modelOf,
  shapeOfSetting,
} from "./model";
import { uniqueName } from "./names";
import { weakMemoize } from "./memoize";
import { type Tree, isList, isTree, mapList, mapTree } from "./tree";

export function openFlow(definition: unknown): { flow: Flow; repairs: string[] } {
  const repairs: string[] = [];
  const names = new Set<string>();

  function readStep(value: Tree): Tree {
    const name = uniqueName(typeof value.name === "string" && value.name.trim() ? value.name : "step", (candidate) =>
      names.has(candidate),
    );
    names.add(name);
    if (name !== value.name) repairs.push(`A step had no name of its own, and is now called “${name}”.`);
    if (typeof value.kind === "string" && Object.hasOwn(KIND_TITLES, value.kind)) {
      return readPart({ ...value, name }, { model: modelOf(value.kind as Kind) }, `“${name}”`) as Tree;
    }
    repairs.push(`“${name}” was of an unknown kind, and is now a “Do something” that is not set up.`);
    return { name, kind: "tool", ...(typeof value.next === "string" ? { next: value.next } : {}) } satisfies Step;
  }

  function readPart(value: unknown, shape: SettingShape, owner: string): unknown {
    const keep = (part: unknown, wanted: SettingShape | undefined, what: string) => {
      const isKept = wanted !== undefined && fits(part, wanted);
      if (!isKept) repairs.push(`${what} of ${owner} could not be read, and was left out.`);
      return isKept;
    };
    if (shape === "steps")
      return (value as unknown[])
        .filter((item) => keep(item, { model: "Flow" }, "A step"))
        .map((item) => readStep(item as Tree));
    if (typeof shape === "string") return value;
    if ("list" in shape) {
      return (value as unknown[])
        .filter((item) => keep(item, shape.list, "An entry"))
        .map((item) => readPart(item, shape.list, owner));
    }
    if (!("model" in shape)) return value;
    const entries = Object.entries(value as Tree).flatMap(([key, part]): [string, unknown][] => {
      const wanted = shapeOfSetting(shape.model, key);
      // A null counts as left out. The key stays, without a value, so that it is written back.
      if (part === null && wanted) return [[key, undefined]];
      return keep(part, wanted, `The setting “${key}”`) && wanted ? [[key, readPart(part, wanted, owner)]] : [];
    });
    return Object.fromEntries(entries);
  }

  return { flow: readPart(isTree(definition) ? definition : {}, { model: "Flow" }, "the flow") as Flow, repairs };
}

export const readFlow = (definition: unknown): Flow => openFlow(definition).flow;

const withNulls = (value: unknown): unknown =>
  isList(value) || isTree(value) ? partsWithNulls(value) : (value ?? null);
const partsWithNulls = weakMemoize((value: object) =>
  isList(value) ? mapList(value, withNulls) : mapTree(value, withNulls),
);

export const writeFlow = (flow: Flow) => withNulls(flow) as Record<string, Json>;
