import { isObject, stringifyJson, type Json } from "../api/json";
import { humanize } from "../flow/format";

export interface Difference {
  label: string;
  before?: Json;
  after?: Json;
}

type Parts = Map<string, { label: string; value: Json }>;
const NO_EFFECT = ["version", "layout"];

function partsOf(definition: Json): Parts {
  const parts: Parts = new Map();
  for (const [key, value] of Object.entries(isObject(definition) ? definition : {})) {
    if (key === "steps" && Array.isArray(value)) {
      for (const step of value.filter(isObject)) {
        const title = [step.label, step.name].find((text) => typeof text === "string" && text);
        parts.set(`step ${stringifyJson(step.name)}`, { label: `Step “${title as string}”`, value: step });
      }
    } else if (!NO_EFFECT.includes(key)) parts.set(key, { label: humanize(key), value });
  }
  return parts;
}

/** Every part of a flow, agent or team that is not the same in both, with nothing shortened. */
export function differences(before: Json, after: Json): Difference[] {
  const [old, next] = [partsOf(before), partsOf(after)];
  return [...new Map([...old, ...next])]
    .map(([key, { label }]) => ({ label, before: old.get(key)?.value, after: next.get(key)?.value }))
    .filter((part) => stringifyJson([part.before]) !== stringifyJson([part.after]));
}
