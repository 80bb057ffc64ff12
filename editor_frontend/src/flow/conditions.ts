// Conditions as the sentences that an author builds.
import { DATE_VERBS, MODELS, VERBS } from "../api/draft.generated";
import { own } from "../api/json";
import type { Condition, FieldType, Operator, Scalar } from "./model";
import { same } from "./tree";

export type Verb = Operator | "at-least" | "at-most";

export interface Comparison {
  path?: string;
  verb?: Verb;
  value?: Scalar;
  valuePath?: string;
}

export const verbWords = (verb: Verb, type?: string): string =>
  (type === "date" && own<string>(DATE_VERBS, verb)) || VERBS[verb];

const ORDER: Verb[] = ["greater-than", "at-least", "less-than", "at-most"];
const SAMENESS: Verb[] = ["equals", "not-equals"];
const PRESENCE: Verb[] = ["exists", "absent"];

/** The likeliest comes first. */
export function verbsFor(type: FieldType | "any"): Verb[] {
  if (type === "number" || type === "date") return [...ORDER, ...SAMENESS, ...PRESENCE];
  if (type === "text") return [...SAMENESS, "contains", ...PRESENCE];
  if (type === "list") return ["contains", ...PRESENCE];
  if (type === "object" || type === "file") return PRESENCE;
  return type === "any" ? [...SAMENESS, ...ORDER, "contains", ...PRESENCE] : [...SAMENESS, ...PRESENCE];
}

export const takesValue = (verb: Verb | undefined): boolean => verb !== "exists" && verb !== "absent";

/** Undefined for a group of several conditions. */
export function asComparison({ path, operator, value, valuePath, all, any }: Condition): Comparison | undefined {
  if (!all && !any) return { path, verb: operator, value, valuePath };
  const [order, equal] = any?.length === 2 ? any : [];
  if (!order || !same({ ...order, operator: "equals" }, equal)) return undefined;
  const sides = { path: order.path, value: order.value, valuePath: order.valuePath };
  if (order.operator === "greater-than") return { ...sides, verb: "at-least" };
  return order.operator === "less-than" ? { ...sides, verb: "at-most" } : undefined;
}

export function asCondition({ path, verb, value, valuePath }: Comparison): Condition {
  const compare = (operator: Operator | undefined): Condition => {
    const parts = { path, operator, ...(takesValue(operator) ? { value, valuePath } : {}) };
    return Object.fromEntries(Object.entries(parts).filter(([, part]) => part !== undefined));
  };
  if (verb === "at-least") return { any: [compare("greater-than"), compare("equals")] };
  return verb === "at-most" ? { any: [compare("less-than"), compare("equals")] } : compare(verb);
}

export const CONDITION_KEYS = Object.keys(MODELS.Condition) as (keyof Condition)[];

/** Every key of a condition, so that setting these replaces the one that was there. */
export const conditionKeys = (condition: Condition) =>
  Object.fromEntries(CONDITION_KEYS.map((key) => [key, condition[key]]));

export const isBlank = (condition: Condition): boolean => CONDITION_KEYS.every((key) => condition[key] === undefined);
