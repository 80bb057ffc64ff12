// A flow while it is being written. Unlike a valid one, any part of it may still be missing.
import { type Condition, type Field, MODELS, STEP_MODELS, type Step } from "../api/draft.generated";
import { isNumber } from "../api/json";
import { isList, isTree } from "./tree";

export type { Assignees, Case, Condition, Field, Flow, OnFailure, Step } from "../api/draft.generated";
export { KIND_TITLES } from "../api/draft.generated";

export type Kind = Step["kind"];
export type FieldType = NonNullable<Field["type"]>;
export type Operator = NonNullable<Condition["operator"]>;
export type Scalar = NonNullable<Condition["value"]>;

/** Whatever holds steps: the flow, a loop, a map, or one branch of a parallel. */
export type Body = Partial<Pick<Step, "name" | "steps" | "start">>;

export type Model = keyof typeof MODELS;

/** What a setting holds. A "step" is the name of one, and a "key" names a value that the step sets. */
export type SettingShape =
  | "text"
  | "number"
  | "flag"
  | "json"
  | "path"
  | "template"
  | "template-json"
  | "step"
  | "key"
  | "steps"
  | { list: SettingShape }
  | { model: Model }
  | { either: readonly SettingShape[] }
  | { among: readonly string[] };

export function shapeOfSetting(model: Model, key: string): SettingShape | undefined {
  const settings: Record<string, SettingShape> = MODELS[model];
  return Object.hasOwn(settings, key) ? settings[key] : undefined;
}

export function fits(value: unknown, shape: SettingShape): boolean {
  if (shape === "json" || shape === "template-json") return true;
  if (shape === "flag") return typeof value === "boolean";
  if (shape === "number") return isNumber(value);
  if (shape === "steps") return isList(value);
  if (typeof shape === "string") return typeof value === "string";
  if ("list" in shape) return isList(value);
  if ("among" in shape) return shape.among.includes(value as string);
  return "either" in shape ? shape.either.some((form) => fits(value, form)) : isTree(value);
}

export const modelOf = (kind: Kind): Model => STEP_MODELS[kind];

export type Key = string | number;

/** One setting of a step, or of the flow when `step` is null. A link is the spot that names its target. */
export interface Spot {
  step: string | null;
  keys: Key[];
}

export const spotId = (spot: Spot): string => JSON.stringify([spot.step, ...spot.keys]);

export const inside = (spot: Spot, ...keys: Key[]): Spot => ({ step: spot.step, keys: [...spot.keys, ...keys] });

/** The tool whose result takes the place of an existing value. */
export const CHANGE_VALUE = "data.change";
