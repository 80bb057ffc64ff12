// Where the value at a path comes from. The same value can be read under several paths:
// `$.invoice.total` inside a map, and `$.results.0.item.total` after it, are both `$.invoices.*.total`.
import type { Field, Flow, Spot, Step } from "./model";
import { itemKey, keysWritten } from "./names";
import { isPosition, parsePath } from "./paths";
import { everyStep, findStep, ownersOf } from "./places";
import { derived } from "./remembered";
import { getIn } from "./tree";

/** Stands for any position in a list. No real key is spelled this way. */
export const EVERY = "\0";

export interface Origin {
  keys: string[];
  /** How many of the last keys are written in the path itself. */
  own: number;
}

/** The map whose item a key means, inside these steps. */
export const mapBinding = (owners: Step[], key: string | undefined): Step | undefined =>
  owners.findLast((owner) => owner.kind === "map" && itemKey(owner) === key);

const writers = derived(
  (flow: Flow) =>
    new Map<string | undefined, Step>(
      everyStep(flow)
        .reverse()
        .flatMap((step) => keysWritten(step).map((key) => [key, step] as const)),
    ),
);

export const writerOf = (flow: Flow, key: string | undefined): Step | undefined => writers(flow).get(key);

function inItem(flow: Flow, map: Step, rest: string[], seen: Step[]): Origin {
  const list =
    typeof map.over === "string" &&
    !seen.includes(map) &&
    originOf(flow, map.over, ownersOf(flow, map.name), [...seen, map]);
  return { keys: [...(list ? list.keys : [EVERY, map.name]), EVERY, ...rest], own: rest.length };
}

export function originOf(flow: Flow, text: string, owners: Step[], seen: Step[] = []): Origin | undefined {
  const path = parsePath(text);
  if (!path || path.inRun) return undefined;
  let { keys } = path;
  const map = mapBinding(owners, keys[0]);
  if (map) return inItem(flow, map, keys.slice(1), seen);
  for (;;) {
    const writer = writerOf(flow, keys[0]);
    if (writer?.kind === "map" && keys[2] === "item") return inItem(flow, writer, keys.slice(3), seen);
    const gathers = (writer?.kind === "map" || writer?.kind === "parallel") && keys[2] === "output";
    const inner = gathers ? everyStep({ steps: [writer] }).slice(1) : [];
    const isBodyKey = inner.some((step) => keysWritten(step).includes(keys[3] ?? ""));
    if (!isBodyKey || inner.some((step) => step.kind === "done" && step.output !== undefined))
      return { keys, own: keys.length };
    keys = keys.slice(3);
  }
}

export const liesIn = (origin: Origin, target: string[]): boolean =>
  target.length <= origin.keys.length &&
  target.every((key, index) => key === origin.keys[index] || (key === EVERY && isPosition(origin.keys[index] ?? "")));

/** The keys under which the value of a field (or of a parallel's branch) lies in the state. */
export function keysOfField(flow: Flow, field: Spot): string[] | undefined {
  const step = findStep(flow, field.step);
  if (step && step.assignTo === undefined) return undefined;
  const keys = step?.assignTo === undefined ? [] : [step.assignTo];
  field.keys.forEach((key, index) => {
    if (key === "items") keys.push(EVERY);
    if (typeof key === "number") keys.push((getIn(step ?? flow, field.keys.slice(0, index + 1)) as Field).name ?? "");
  });
  return keys;
}
