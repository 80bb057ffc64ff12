// Every place in a flow that reads a value.
import {
  type Body,
  type Condition,
  type Field,
  type Flow,
  type Key,
  type Model,
  type SettingShape,
  type Step,
  fits,
  modelOf,
  shapeOfSetting,
} from "./model";
import { type Mark, columnOf, markedKeys, marksOf, pathIn, pathRead } from "./columns";
import { CHOICE, RULE_KEYS, fieldsAlong, mapFields } from "./formScope";
import { normalPath, parsePath, statePath } from "./paths";
import { replaceSlots, slotFor } from "./templates";
import { type Tree, getIn, isList, isTree, mapList, mapTree, setIn } from "./tree";

export interface Rewrite {
  /** `owners` are the steps around the reader, which decide what a map's item key means. */
  path?: (path: string, owners: Step[], reader: Step | undefined) => string;
  comparison?: (comparison: Condition, owners: Step[]) => Condition;
}

type Change = (value: unknown, shape: SettingShape, key: string) => unknown;

/** Changes each setting of a step or flow, and each part of one, innermost first. Its bodies, and its fields' rules, are left alone. */
export function mapSettings<T extends object>(holder: T, model: Model, change: Change): T {
  const visit = (value: unknown, shape: SettingShape | undefined, key: string): unknown => {
    if (!shape || value === undefined || !fits(value, shape)) return value;
    if (typeof shape === "string" || "among" in shape) return change(value, shape, key);
    if ("list" in shape) return mapList(value as unknown[], (item) => visit(item, shape.list, key));
    if ("model" in shape) return change(mapSettings(value as Tree, shape.model, change), shape, key);
    const form = shape.either.find((candidate) => fits(value, candidate));
    return visit(value, form, key);
  };
  const isField = model === "NamedField" || model === "ItemField";
  return mapTree(holder, (value, key) =>
    isField && RULE_KEYS.includes(key) ? value : visit(value, shapeOfSetting(model, key), key),
  );
}

function rewriteSettings<T extends object>(holder: T, reader: Step | undefined, owners: Step[], rewrite: Rewrite): T {
  const path = (text: string) => rewrite.path?.(text, owners, reader) ?? text;
  const template = (value: unknown): unknown => {
    if (isTree(value)) return mapTree(value, template);
    if (isList(value)) return mapList(value, template);
    if (typeof value !== "string") return value;
    return replaceSlots(value, (old, written) => {
      const changed = path(old);
      return changed === old ? written : slotFor(changed);
    });
  };
  return mapSettings(holder, reader ? modelOf(reader.kind) : "Flow", (value, shape, key) => {
    if (shape === "path") return path(value as string);
    // Only on a card is a field's default a template.
    if (key === "default" && reader?.kind !== "checkpoint") return value;
    if (shape === "template" || shape === "template-json") return template(value);
    const isComparison = typeof shape === "object" && isTree(value) && "operator" in value;
    return isComparison ? (rewrite.comparison?.(value, owners) ?? value) : value;
  });
}

/** Changes every step, those in bodies too. `owners` are as they were before the change. */
export function mapSteps<T extends Body>(
  body: T,
  change: (step: Step, owners: Step[]) => Step,
  owners: Step[] = [],
): T {
  if (!body.steps) return body;
  const steps = mapList(body.steps, (step) => {
    const within = [...owners, step];
    const changed = mapSteps(change(step, owners), change, within);
    const branches = changed.branches && mapList(changed.branches, (branch) => mapSteps(branch, change, within));
    return branches === changed.branches ? changed : { ...changed, branches };
  });
  return steps === body.steps ? body : { ...body, steps };
}

/** The new value of a tool's setting that names a column, or that is compared with one. */
function rewriteMarked(step: Step, mark: Mark, keys: Key[], owners: Step[], rewrite: Rewrite): unknown {
  const value = getIn(step.input, keys);
  if (typeof value !== "string" || !value) return undefined;
  if (mark.comparedWith) {
    const beside = (key: string) => [...keys.slice(0, -1), key];
    const path = pathRead(step, beside(mark.comparedWith));
    const operator = getIn(step.input, beside("operator")) as Condition["operator"];
    const compared = path && rewrite.comparison?.({ path, operator, value }, owners);
    return compared && compared.value !== value ? compared.value : undefined;
  }
  const list = pathIn(step, [mark.columnOf ?? ""]);
  const path = pathRead(step, keys);
  const changed = path && rewrite.path?.(path, owners, step);
  return list && changed && changed !== path ? columnOf(list, changed) : undefined;
}

function rewriteStep(step: Step, owners: Step[], rewrite: Rewrite): Step {
  let changed = rewriteSettings(step, step, owners, rewrite);
  for (const mark of marksOf(step).filter(({ columnOf, comparedWith }) => columnOf ?? comparedWith)) {
    for (const keys of markedKeys(step.input, mark.at)) {
      const value = rewriteMarked(step, mark, keys, owners, rewrite);
      if (value !== undefined) changed = setIn(changed, ["input", ...keys], value);
    }
  }
  return step.kind === "checkpoint" ? rewriteCardRules(changed, owners, rewrite) : changed;
}

/** Rewrites every path in a field's own rules. Each rule is handled as the part of a step that it resembles. */
export function rewriteRules(field: Field, owners: Step[], rewrite: Rewrite): Field {
  const asStep = (parts: Partial<Step>) => rewriteStep({ name: "", kind: "tool", ...parts }, owners, rewrite);
  return mapTree(field, (value, key) => {
    if (!value || !RULE_KEYS.includes(key)) return value;
    if (key === "calculate") return setIn(value, ["input"], asStep(value).input);
    if (key === "lookUp") return setIn(value, ["key"], asStep({ input: field.lookUp?.key }).input);
    if (key === "min" || key === "max") return typeof value === "string" ? asStep({ input: value }).input : value;
    return asStep({ skipIf: value }).skipIf;
  });
}

/** The rules of a card's form read the run's values, where no field has the name. */
function rewriteCardRules(step: Step, owners: Step[], rewrite: Rewrite): Step {
  if (!step.fields) return step;
  const fields = mapFields(step.fields, (field, levels) => {
    const isOwn = (path = "") => !!fieldsAlong(path, levels) || normalPath(path) === statePath(CHOICE);
    return rewriteRules(field, owners, {
      path: (path) => (isOwn(path) ? path : (rewrite.path?.(path, owners, step) ?? path)),
      comparison: (test) => (isOwn(test.path) ? test : (rewrite.comparison?.(test, owners) ?? test)),
    });
  });
  return setIn(step, ["fields"], fields);
}

export function rewriteReferences(flow: Flow, rewrite: Rewrite): Flow {
  return mapSteps(rewriteSettings(flow, undefined, [], rewrite), (step, owners) => rewriteStep(step, owners, rewrite));
}

/** The keys of the state that the flow reads, leaving out the steps that `counts` refuses. */
export function rootsRead(flow: Flow, counts: (reader: Step | undefined) => boolean = () => true): Set<string> {
  const roots = new Set<string>();
  rewriteReferences(flow, {
    path(text, _, reader) {
      const path = parsePath(text);
      if (path?.keys[0] !== undefined && !path.inRun && counts(reader)) roots.add(path.keys[0]);
      return text;
    },
  });
  return roots;
}
