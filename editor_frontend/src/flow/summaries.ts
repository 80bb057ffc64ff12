// One line on what a step does, and on where each of its exits leads.
import { isNumber } from "../api/json";
import { plural, showDuration, showMoney } from "./format";
import { asComparison, isBlank, takesValue, verbWords } from "./conditions";
import { NOT_ENOUGH_EXIT, isHold } from "./holds";
import { fieldAt, fieldTitle, shortLabel, stepTitle, templateWords, valueLabel } from "./labels";
import { nextOf, targetOf } from "./links";
import type { Case, Condition, Flow, Spot, Step } from "./model";
import { wordsFrom } from "./names";
import { ownersOf } from "./places";
import { answerLabel, answersOf, needsLateExit, routerOf } from "./questions";
import { NO_TOOLS, type Tools, tableOf } from "./schemas";

export function conditionWords(
  flow: Flow,
  condition: Condition,
  owners: Step[],
  tools: Tools,
  isNested = false,
): string {
  const comparison = asComparison(condition);
  if (!comparison) {
    const parts = (condition.all ?? condition.any ?? []).map((part) => conditionWords(flow, part, owners, tools, true));
    const joined = parts.join(condition.all ? " and " : " or ");
    return isNested && parts.length > 1 ? `(${joined})` : joined;
  }
  const { path, verb, value, valuePath } = comparison;
  if (!path || !verb) return "…";
  const field = fieldAt(flow, path, owners);
  const start = `${shortLabel(flow, path, owners, tools)} ${verbWords(verb, field?.type)}`;
  if (!takesValue(verb)) return start;
  if (valuePath !== undefined) return `${start} ${valueLabel(flow, valuePath, owners, tools)}`;
  if (isNumber(value)) return `${start} ${field?.currency ? showMoney(value, field.currency) : String(value)}`;
  return `${start} ${value === undefined ? "…" : answerLabel(value)}`;
}

function caseWords(flow: Flow, branchCase: Case, owners: Step[], tools: Tools): string {
  const asked = branchCase.when === undefined ? [] : [templateWords(flow, branchCase.when, owners, tools)];
  return [
    ...(isBlank(branchCase) && asked.length ? [] : [conditionWords(flow, branchCase, owners, tools)]),
    ...asked,
  ].join(" and ");
}

export function startSummary(flow: Flow): string {
  if (!flow.input) return "Takes any details";
  return flow.input.length ? flow.input.map(fieldTitle).join(", ") : "No form fields yet";
}

const NOT_SET_UP = "Not set up yet";

export function summaryOf(flow: Flow, step: Step, tools = NO_TOOLS): string {
  const owners = ownersOf(flow, step.name);
  const text = (template: string | undefined) => (template ? templateWords(flow, template, owners, tools) : NOT_SET_UP);
  const table = tableOf(step, tools);
  const value = (path: string) => valueLabel(flow, path, owners, tools);
  switch (step.kind) {
    case "checkpoint":
      return text(step.question);
    case "agent":
    case "team":
      return text(step.prompt);
    case "tool":
      if (table) return `In the table ${table.name}`;
      return step.tool ? (tools.get(step.tool)?.title ?? wordsFrom(step.tool.replaceAll(".", " "))) : NOT_SET_UP;
    case "subflow":
      return step.flowId ? `Runs ${wordsFrom(step.flowId)}` : NOT_SET_UP;
    case "branch": {
      const [first, ...others] = step.cases ?? [];
      if (!first || (isBlank(first) && first.when === undefined)) return NOT_SET_UP;
      return `If ${caseWords(flow, first, owners, tools)}${others.length ? `, and ${plural(others.length, "more case")}` : ""}`;
    }
    case "wait":
      if (step.forMs !== undefined) return `For ${showDuration(Number(step.forMs))}`;
      if (typeof step.until === "string") return `Until ${value(step.until)}`;
      return step.forSignal ? `For the signal ${text(step.forSignal)}` : NOT_SET_UP;
    case "loop":
      if (typeof step.until !== "object") return NOT_SET_UP;
      return `Until ${conditionWords(flow, step.until, owners, tools)}, at most ${plural(Number(step.max ?? 1), "round")}`;
    case "map":
      if (step.over === undefined) return NOT_SET_UP;
      return typeof step.over === "string"
        ? `For each item of ${value(step.over)}`
        : `For each of ${plural(step.over.length, "item")}`;
    case "parallel":
      return `${plural(step.branches?.length ?? 0, "path")} side by side`;
    case "done":
      return step.message ? text(step.message) : `Ends as “${stepTitle(step)}”`;
  }
}

/** The language gives a passed deadline and a question that nobody may answer the same way out. */
export const NO_ANSWER_EXIT = "No answer, or nobody to ask";

export interface Exit {
  link: Spot;
  label: string;
  target: string | undefined;
}

function answerExits(step: Step, router: Step): Omit<Exit, "target">[] {
  const cases = router.cases ?? [];
  const rest = answersOf(step)
    .filter((answer) => !cases.some((branchCase) => branchCase.value === answer))
    .map(answerLabel);
  if (step.enough !== undefined) rest.push(step.enough);
  if (step.skipIf) rest.push("Not asked");
  const exits = cases.map((branchCase, index) => ({
    link: { step: router.name, keys: ["cases", index, "next"] },
    label: answerLabel(branchCase.value as string | boolean),
  }));
  if (rest.length === 0 && router.otherwise === undefined) return exits;
  return [...exits, { link: { step: router.name, keys: ["otherwise"] }, label: rest.join(" / ") || "Anything else" }];
}

function usualExits(flow: Flow, step: Step, tools: Tools): Omit<Exit, "target">[] {
  const router = routerOf(flow, step);
  if (router) return answerExits(step, router);
  if (step.kind === "done") return [];
  if (step.kind !== "branch") return [{ link: nextOf(step.name), label: "" }];
  const cases = (step.cases ?? []).map((branchCase, index) => ({
    link: { step: step.name, keys: ["cases", index, "next"] },
    label:
      branchCase.label ||
      caseWords(flow, branchCase, ownersOf(flow, step.name), tools).replace(/^…$/, `Case ${index + 1}`),
  }));
  return [...cases, { link: { step: step.name, keys: ["otherwise"] }, label: "Otherwise" }];
}

export function exitsOf(flow: Flow, step: Step, tools = NO_TOOLS): Exit[] {
  const exits = usualExits(flow, step, tools);
  if (step.onFailure?.next !== undefined) {
    const isLate = step.kind === "checkpoint" && needsLateExit(step);
    exits.push({
      link: { step: step.name, keys: ["onFailure", "next"] },
      label: isLate ? NO_ANSWER_EXIT : isHold(step) ? NOT_ENOUGH_EXIT : "If it fails",
    });
  }
  return exits.map((exit) => ({ ...exit, target: targetOf(flow, exit.link) }));
}
