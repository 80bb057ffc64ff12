// What an author has not filled in yet. The checker stops at a fault of shape, so it is sent the flow
// with a harmless stand-in for each gap, and goes on checking and offering values meanwhile.
import { asComparison, conditionKeys, isBlank, takesValue } from "./conditions";
import { type Condition, type Field, type Flow, type Key, type Spot, type Step, inside } from "./model";
import { everyStep, write } from "./places";
import { derived } from "./remembered";
import { getIn } from "./tree";

export interface Problem {
  spot: Spot;
  severity: "error" | "warning";
  /** Of one that the server found. */
  code?: string;
  message: string;
}

interface Gap {
  spot: Spot;
  message: string;
  standIn: unknown;
}

const ANY_VALUE = "$run.id";
const ALWAYS: Condition = { path: ANY_VALUE, operator: "exists" };

function conditionGaps(condition: Condition | undefined, spot: Spot): Gap[] {
  const comparison = asComparison(condition ?? {});
  if (!comparison) {
    const key = condition?.all ? "all" : "any";
    return (condition?.[key] ?? []).flatMap((one, index) => conditionGaps(one, inside(spot, key, index)));
  }
  const others = Object.entries(condition ?? {}).filter(([key]) => !(key in conditionKeys({})));
  const standIn = { ...Object.fromEntries(others), ...ALWAYS };
  if (!comparison.path || !comparison.verb) return [{ spot, standIn, message: "Choose the value to look at." }];
  const lacksSide = takesValue(comparison.verb) && comparison.value === undefined && !comparison.valuePath;
  return lacksSide ? [{ spot, standIn, message: "Say what to compare it with." }] : [];
}

function fieldGaps(field: Field, spot: Spot): Gap[] {
  const lacksOptions = field.type === "choice" && !field.options?.length;
  return [
    ...(lacksOptions ? [{ spot: inside(spot, "options"), standIn: ["?"], message: "Add at least one choice." }] : []),
    ...(field.items ? fieldGaps(field.items, inside(spot, "items")) : []),
    ...listGaps(field.fields, inside(spot, "fields")),
  ];
}

const listGaps = (fields: Field[] | undefined, spot: Spot): Gap[] =>
  (fields ?? []).flatMap((field, index) => fieldGaps(field, inside(spot, index)));

function stepGaps(step: Step): Gap[] {
  const at = (...keys: Key[]): Spot => ({ step: step.name, keys });
  const needs = (keys: Key[], message: string, standIn: unknown = "?") =>
    getIn(step, keys) === undefined ? [{ spot: at(...keys), message, standIn }] : [];
  const unpicked = [["until"], ["optionsFrom"], ["agentFrom"]]
    .filter((keys) => getIn(step, keys) === "")
    .map((keys) => ({ spot: at(...keys), message: "Choose a value.", standIn: ANY_VALUE }));
  const shared = [...unpicked, ...(step.skipIf ? conditionGaps(step.skipIf, at("skipIf")) : [])];
  switch (step.kind) {
    case "checkpoint":
      return [...shared, ...needs(["question"], "Write the question."), ...listGaps(step.fields, at("fields"))];
    case "tool":
      return [...shared, ...needs(["tool"], "Choose what to do.")];
    case "subflow":
      return [...shared, ...needs(["flowId"], "Choose the flow to run.")];
    case "team":
      return [...shared, ...needs(["teamId"], "Choose the team."), ...needs(["prompt"], "Write the task.")];
    case "agent":
      return [
        ...shared,
        ...(step.agentFrom === undefined
          ? needs(["agentId"], "Choose the agent.")
          : needs(["among"], "List the agents that may be named.", ["?"])),
        ...needs(["prompt"], "Write the task."),
        ...listGaps(step.output as Field[] | undefined, at("output")),
      ];
    case "wait":
      return [
        ...shared,
        ...(step.until === undefined && step.forSignal === undefined
          ? needs(["forMs"], "Say how long to wait.", 0)
          : []),
      ];
    case "map":
      return [...shared, ...needs(["over"], "Choose the list to go through.", [])];
    case "loop":
      return [
        ...shared,
        ...conditionGaps(step.until as Condition | undefined, at("until")),
        ...(step.giveUp ? conditionGaps(step.giveUp, at("giveUp")) : []),
        ...needs(["max"], "Say how many rounds it may take.", 1),
      ];
    case "branch":
      return (step.cases ?? []).flatMap((one, index) =>
        one.when !== undefined && isBlank(one) ? [] : conditionGaps(one, at("cases", index)),
      );
    default:
      return shared;
  }
}

const gapsOf = derived(stepGaps);

export function fillGaps(flow: Flow): { filled: Flow; gaps: Problem[] } {
  const gaps = [...listGaps(flow.input, { step: null, keys: ["input"] }), ...everyStep(flow).flatMap(gapsOf)];
  return {
    filled: gaps.reduce((changed, gap) => write(changed, gap.spot, gap.standIn), flow),
    gaps: gaps.map(({ spot, message }) => ({ spot, message, severity: "error" })),
  };
}
