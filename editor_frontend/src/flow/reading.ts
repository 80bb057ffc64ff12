// A saved flow may have any fault of shape. Reading it leaves out what the editor could not show,
// and says so; a valid flow comes through untouched.
import { type Json, isNumber } from "../api/json";
import { type Flow, KIND_TITLES, type Kind, type Step } from "./model";
import { fresh } from "./names";
import { derived } from "./remembered";
import { type Tree, getIn, isList, isTree, mapList, mapTree } from "./tree";

type Shape =
  | "text"
  | "number"
  | "flag"
  | "scalar"
  | "json"
  | "steps"
  | { list: Shape }
  | { keys: () => Keys }
  | { either: Shape[] }
  | { among: string[] };
type Keys = Record<string, Shape>;

const texts: Shape = { list: "text" };
const object = (keys: Keys): Shape => ({ keys: () => keys });
const all = (shape: Shape, names: string): Keys => Object.fromEntries(names.split(" ").map((name) => [name, shape]));

const field: Shape = { keys: () => FIELD };
const FIELD: Keys = {
  ...all("text", "name label help currency"),
  type: { among: ["text", "number", "boolean", "date", "choice", "file", "person", "list", "object"] },
  required: "flag",
  default: "json",
  options: texts,
  items: field,
  fields: { list: field },
};
const condition: Shape = { keys: () => CONDITION };
const CONDITION: Keys = {
  ...all("text", "path valuePath"),
  ...all({ list: condition }, "all any"),
  operator: { among: ["exists", "absent", "equals", "not-equals", "greater-than", "less-than", "contains"] },
  value: "scalar",
};
const assignees = object({ users: texts, groups: texts, from: "text" });
const BODY: Keys = { steps: "steps", start: "text" };
const SKIP: Keys = { skipIf: condition };
const EVERY_STEP: Keys = {
  ...all("text", "name kind label note assignTo next"),
  onFailure: object({
    action: { among: ["retry", "skip", "fail", "escalate"] },
    ...all("number", "maxAttempts backoffMs"),
    ...all("text", "next assignTo"),
  }),
  timeoutMs: "number",
  requires: texts,
};
const KINDS: Record<Kind, Keys> = {
  tool: { ...SKIP, tool: "text", input: "json" },
  agent: {
    ...SKIP,
    ...all("text", "agentId agentFrom prompt instructions memory verdict"),
    ...all(texts, "among reads attachments"),
    output: { list: field },
  },
  team: { ...SKIP, ...all("text", "teamId prompt"), attachments: texts },
  branch: {
    cases: { list: object({ ...CONDITION, ...all("text", "next label when") }) },
    ...all("text", "otherwise agentId"),
  },
  wait: { ...SKIP, forMs: "number", ...all("text", "until forSignal") },
  checkpoint: {
    ...SKIP,
    ...all("text", "question optionsFrom enough detailsTo"),
    ...all(texts, "options reads excludeAnswerersOf"),
    ...all("number", "quorum remindAfterMs"),
    form: { among: ["yes-no"] },
    fields: { list: field },
    assignees,
    excludeStarter: "flag",
    veto: { either: ["text", "flag"] },
    escalate: object({ afterMs: "number", assignees }),
    default: "json",
  },
  subflow: { ...SKIP, flowId: "text", input: "json" },
  loop: { ...SKIP, ...BODY, until: condition, giveUp: condition, max: "number", ledger: "flag" },
  map: {
    ...SKIP,
    ...BODY,
    over: { either: ["text", { list: "json" }] },
    as: "text",
    ...all("number", "max concurrency"),
    ...all("flag", "failFast ledger"),
  },
  parallel: { ...SKIP, branches: { list: object({ name: "text", ...BODY }) }, failFast: "flag" },
  done: { ...all("text", "outcome message"), output: "json" },
};
const FLOW = object({
  ...all("text", "id name description title"),
  ...all("number", "version maxDepth"),
  ...BODY,
  input: { list: field },
  uniqueBy: texts,
  budget: object(all("number", "maxSteps maxCostMinorUnits maxWallClockMs")),
  strict: "flag",
  layout: "json",
});

function fits(value: unknown, shape: Shape): boolean {
  if (shape === "json") return true;
  if (shape === "text") return typeof value === "string";
  if (shape === "flag") return typeof value === "boolean";
  if (shape === "number") return isNumber(value);
  if (shape === "scalar") return fits(value, { either: ["text", "flag", "number"] });
  if (shape === "steps" || "list" in shape) return isList(value);
  if ("among" in shape) return shape.among.includes(value as string);
  return "either" in shape ? shape.either.some((one) => fits(value, one)) : isTree(value);
}

export function openFlow(definition: unknown): { flow: Flow; repairs: string[] } {
  const repairs: string[] = [];
  const names = new Set<string>();

  function readStep(value: Tree): Tree {
    const name = fresh(typeof value.name === "string" && value.name.trim() ? value.name : "step", (one) =>
      names.has(one),
    );
    names.add(name);
    if (name !== value.name) repairs.push(`A step had no name of its own, and is now called “${name}”.`);
    if (typeof value.kind === "string" && Object.hasOwn(KIND_TITLES, value.kind)) {
      return readPart({ ...value, name }, object({ ...EVERY_STEP, ...KINDS[value.kind as Kind] }), `“${name}”`) as Tree;
    }
    repairs.push(`“${name}” was of an unknown kind, and is now a “Do something” that is not set up.`);
    return { name, kind: "tool", ...(typeof value.next === "string" ? { next: value.next } : {}) } satisfies Step;
  }

  function readPart(value: unknown, shape: Shape, owner: string): unknown {
    const keep = (part: unknown, wanted: Shape | undefined, what: string) => {
      const isKept = wanted !== undefined && fits(part, wanted);
      if (!isKept) repairs.push(`${what} of ${owner} could not be read, and was left out.`);
      return isKept;
    };
    if (shape === "steps")
      return (value as unknown[]).filter((one) => keep(one, object({}), "A step")).map((one) => readStep(one as Tree));
    if (typeof shape === "string") return value;
    if ("list" in shape) {
      return (value as unknown[])
        .filter((one) => keep(one, shape.list, "An entry"))
        .map((one) => readPart(one, shape.list, owner));
    }
    if (!("keys" in shape)) return value;
    const entries = Object.entries(value as Tree).flatMap(([key, part]): [string, unknown][] => {
      const wanted = getIn(shape.keys(), [key]) as Shape | undefined;
      // A null counts as left out. The key stays, without a value, so that it is written back.
      if (part === null && wanted) return [[key, undefined]];
      return keep(part, wanted, `The setting “${key}”`) && wanted ? [[key, readPart(part, wanted, owner)]] : [];
    });
    return Object.fromEntries(entries);
  }

  return { flow: readPart(isTree(definition) ? definition : {}, FLOW, "the flow") as Flow, repairs };
}

export const readFlow = (definition: unknown): Flow => openFlow(definition).flow;

const withNulls = (value: unknown): unknown =>
  isList(value) || isTree(value) ? partsWithNulls(value) : (value ?? null);
const partsWithNulls = derived((value: object) =>
  isList(value) ? mapList(value, withNulls) : mapTree(value, withNulls),
);

export const writeFlow = (flow: Flow) => withNulls(flow) as Record<string, Json>;
