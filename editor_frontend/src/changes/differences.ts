import { isNumber, isObject, own, stringifyJson, type Json } from "../api/json";
import { humanize, showCost, showDuration } from "../flow/format";

export interface Difference {
  label: string;
  before?: Json;
  after?: Json;
}

type Parts = Map<string, { label: string; value: Json }>;
const NO_EFFECT = ["version", "layout"];
/** Each setting in these is a part of its own. */
const GROUPS = ["budget", "prices"];
const COSTS = ["maxCostMinorUnits", "inputPerMillion", "outputPerMillion"];
/** What the forms call the settings whose key says something else. */
const LABELS: Record<string, string> = {
  connection: "Provider",
  needsApproval: "Ask a person first for",
  approvers: "Who is asked",
  accepts: "Files that its model can read",
  effort: "How hard it thinks",
  serviceTier: "Speed of service",
  maxTurns: "Most replies for one task",
  queueMode: "It takes waiting messages",
  inputPerMillion: "Price of a million tokens read",
  outputPerMillion: "Price of a million tokens written",
  process: "Who works when",
  maxDelegationDepth: "Times work may be passed on",
  maxSteps: "Most steps",
  maxCostMinorUnits: "Most cost",
  maxWallClockMs: "Most time",
  input: "Form fields",
  uniqueBy: "Refuse duplicates",
};

/** Costs are stored in hundredths, and durations in milliseconds. */
function inFormUnits(key: string, value: Json | undefined): Json | undefined {
  if (!isNumber(value)) return value;
  if (COSTS.includes(key)) return showCost(value);
  return key.endsWith("Ms") ? showDuration(Number(value)) : value;
}

function partsOf(definition: Json): Parts {
  const parts: Parts = new Map();
  const settings = Object.entries(isObject(definition) ? definition : {}).flatMap(([key, value]) =>
    GROUPS.includes(key) && isObject(value) ? Object.entries(value) : [[key, value] as const],
  );
  for (const [key, value] of settings) {
    if (key === "steps" && Array.isArray(value)) {
      for (const step of value.filter(isObject)) {
        const title = [step.label, step.name].find((text) => typeof text === "string" && text);
        parts.set(`step ${stringifyJson(step.name)}`, { label: `Step “${title as string}”`, value: step });
      }
    } else if (!NO_EFFECT.includes(key)) parts.set(key, { label: own(LABELS, key) ?? humanize(key), value });
  }
  return parts;
}

/** Every part of a flow, agent or team that is not the same in both, with nothing shortened. */
export function differences(before: Json, after: Json): Difference[] {
  const [old, next] = [partsOf(before), partsOf(after)];
  return [...new Map([...old, ...next])].flatMap(([key, { label }]) => {
    const [was, now] = [old.get(key)?.value, next.get(key)?.value];
    if (stringifyJson([was]) === stringifyJson([now])) return [];
    return { label, before: inFormUnits(key, was), after: inFormUnits(key, now) };
  });
}
