// Every place in a flow that reads a value.
import type { Body, Condition, Flow, Step } from "./model";
import { parsePath } from "./paths";
import { replaceSlots, slotFor } from "./templates";
import { isList, isTree, mapList, mapTree } from "./tree";

export interface Rewrite {
  /** `owners` are the steps around the reader, which decide what a map's item key means. */
  path?: (path: string, owners: Step[], reader: Step | undefined) => string;
  comparison?: (comparison: Condition, owners: Step[]) => Condition;
}

const PATHS = new Set([
  "requires",
  "reads",
  "attachments",
  "agentFrom",
  "optionsFrom",
  "uniqueBy",
  "path",
  "valuePath",
  "from",
]);
const TEMPLATES = new Set(["title", "prompt", "instructions", "question", "forSignal", "message", "when"]);
const NESTED = new Set(["skipIf", "giveUp", "until", "cases", "all", "any", "assignees", "escalate"]);

function rewriteSettings<T extends object>(holder: T, reader: Step | undefined, owners: Step[], rewrite: Rewrite): T {
  const each = (value: unknown, change: (one: unknown) => unknown) =>
    isList(value) ? mapList(value, change) : change(value);
  const path = (value: unknown) =>
    typeof value === "string" ? (rewrite.path?.(value, owners, reader) ?? value) : value;
  const template = (value: unknown): unknown => {
    if (isTree(value)) return mapTree(value, template);
    if (isList(value)) return mapList(value, template);
    if (typeof value !== "string") return value;
    return replaceSlots(value, (old, written) => {
      const changed = path(old) as string;
      return changed === old ? written : slotFor(changed);
    });
  };
  const field = (value: unknown): unknown =>
    isTree(value)
      ? mapTree(value, (part, key) => {
          if (key === "default") return template(part);
          return key === "fields" || key === "items" ? each(part, field) : part;
        })
      : value;
  const nested = (value: unknown): unknown => {
    if (!isTree(value)) return value;
    const changed = mapTree(value, setting);
    return "operator" in changed ? (rewrite.comparison?.(changed, owners) ?? changed) : changed;
  };
  function setting(value: unknown, key: string): unknown {
    if (PATHS.has(key)) return each(value, path);
    if (typeof value === "string" && (key === "until" || key === "over")) return path(value);
    if (TEMPLATES.has(key)) return template(value);
    if (NESTED.has(key)) return each(value, nested);
    if (reader && (key === "input" || (key === "output" && reader.kind === "done"))) return template(value);
    return key === "fields" ? each(value, field) : value;
  }
  return mapTree(holder, setting);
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

export function rewriteReferences(flow: Flow, rewrite: Rewrite): Flow {
  return mapSteps(rewriteSettings(flow, undefined, [], rewrite), (step, owners) =>
    rewriteSettings(step, step, owners, rewrite),
  );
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
