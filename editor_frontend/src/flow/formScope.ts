// What a path means in the rule of a form's field. The rule is that of flowstudio/language/form_rules.py:
// the nearest other field of that name, and otherwise a value outside the form.
import type { Field, Flow, Key, Spot, Step } from "./model";
import { isPosition, parsePath } from "./paths";
import { findStep } from "./places";
import { getIn, isList, mapList, setIn } from "./tree";

export const RULE_KEYS = ["showIf", "requiredIf", "calculate", "lookUp", "min", "max"];

/** The name under which a card's form reads the chosen answer. */
export const CHOICE = "choice";

/** A group of fields, and the one among them that has the rule or holds the field that has it. */
export interface Level {
  fields: Field[];
  current: Field;
}

/** Where the form is that a person fills in at this step, or at the start. */
export const formKey = (step: Step | undefined) =>
  !step ? "input" : step.kind === "checkpoint" ? "fields" : undefined;

/** For a spot inside a field's rule: the levels that the rule sees, and the keys that lead to the rule. */
export function ruleAt(flow: Flow, { step: name, keys }: Spot): { levels: Level[]; keys: Key[] } | undefined {
  const step = findStep(flow, name);
  if (keys[0] !== formKey(step)) return undefined;
  const levels: Level[] = [];
  let holder: unknown = step ?? flow;
  for (const [index, key] of keys.entries()) {
    if (RULE_KEYS.includes(String(key))) return { levels, keys: keys.slice(0, index + 1) };
    if (key === "default") return undefined;
    const part = getIn(holder, [key]);
    if (isList(holder)) levels.push({ fields: holder as Field[], current: part as Field });
    holder = part;
  }
  return undefined;
}

function descend(field: Field | undefined, keys: string[]): (Field | undefined)[] {
  const [key, ...rest] = keys;
  if (key === undefined) return [field];
  const inner = field?.items && isPosition(key) ? field.items : field?.fields?.find(({ name }) => name === key);
  return [field, ...descend(inner, rest)];
}

function resolveAt(depth: number, [key, ...rest]: string[], levels: Level[]): (Field | undefined)[] | undefined {
  const level = levels[depth];
  const field = level?.fields.find(({ name }) => name === key);
  if (!field || field !== level?.current) return field && descend(field, rest);
  const inner = field.fields && resolveAt(depth + 1, rest, levels);
  return inner && [field, ...inner];
}

/** The field that each key of the path names, where one is declared. Undefined if the path leaves the form. */
export function fieldsAlong(text: string, levels: Level[]): (Field | undefined)[] | undefined {
  const path = parsePath(text);
  if (!path || path.inRun) return undefined;
  return levels.map((_, depth) => resolveAt(depth, path.keys, levels)).findLast(Boolean);
}

/** Changes each field of a form, and each list's item. `levels` are as they were before the change. */
export function mapFields(
  fields: Field[],
  change: (field: Field, levels: Level[]) => Field,
  around: Level[] = [],
): Field[] {
  const visit = (field: Field, levels: Level[]): Field => {
    const changed = change(field, levels);
    if (field.items) return setIn(changed, ["items"], visit(field.items, levels));
    return field.fields ? setIn(changed, ["fields"], mapFields(field.fields, change, levels)) : changed;
  };
  return mapList(fields, (current) => visit(current, [...around, { fields, current }]));
}
