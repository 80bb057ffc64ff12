// Where the value at a path comes from. The same value can be read under several paths:
// `$.invoice.total` inside a map, and `$.results.0.item.total` after it, are both `$.invoices.*.total`.
import { marksOf, pathIn } from "./columns";
import type { Field, Flow, Spot, Step } from "./model";
import { itemKey, keysWritten } from "./names";
import { type Path, isPosition, parsePath } from "./paths";
import { everyStep, findStep, ownersOf } from "./places";
import { weakMemoize } from "./memoize";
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

const writers = weakMemoize(
  (flow: Flow) =>
    new Map<string | undefined, Step>(
      everyStep(flow)
        .reverse()
        .flatMap((step) => keysWritten(step).map((key) => [key, step] as const)),
    ),
);

export const writerOf = (flow: Flow, key: string | undefined): Step | undefined => writers(flow).get(key);

/** A part of the list that a step reads. `rest` are the keys that the reader wrote, after those in `implied`. */
function inList(
  flow: Flow,
  step: Step,
  list: Path | null | undefined,
  implied: string[],
  rest: string[],
  seen: Step[],
) {
  if (!list || list.inRun || seen.includes(step)) return undefined;
  const origin = follow(flow, [...list.keys, ...implied, ...rest], ownersOf(flow, step.name), [...seen, step]);
  return { keys: origin.keys, own: Math.min(origin.own, rest.length) };
}

function inItem(flow: Flow, map: Step, rest: string[], seen: Step[]): Origin {
  const list = typeof map.over === "string" ? parsePath(map.over) : undefined;
  return inList(flow, map, list, [EVERY], rest, seen) ?? { keys: [EVERY, map.name, EVERY, ...rest], own: rest.length };
}

/** A filtered, sorted, grouped or matched list holds the items of the list that it was made from. */
function inToolResult(flow: Flow, step: Step, keys: string[], seen: Step[]): Origin | undefined {
  const mark = marksOf(step).find(
    ({ at, typeOf, itemOf }) => (typeOf ?? itemOf) && at.every((key, n) => key === "*" || key === keys[n]),
  );
  if (!mark) return undefined;
  const list = pathIn(step, [mark.typeOf ?? mark.itemOf ?? ""]);
  return inList(flow, step, list, mark.itemOf ? [EVERY] : [], keys.slice(mark.at.length), seen);
}

function follow(flow: Flow, keys: string[], owners: Step[], seen: Step[]): Origin {
  const map = mapBinding(owners, keys[0]);
  if (map) return inItem(flow, map, keys.slice(1), seen);
  const here = { keys, own: keys.length };
  const writer = writerOf(flow, keys[0]);
  if (!writer || writer.assignTo !== keys[0]) return here;
  if (writer.kind === "tool") return inToolResult(flow, writer, keys.slice(1), seen) ?? here;
  if (writer.kind === "map" && keys[2] === "item") return inItem(flow, writer, keys.slice(3), seen);
  const gathers = (writer.kind === "map" || writer.kind === "parallel") && keys[2] === "output";
  const inner = gathers ? everyStep({ steps: [writer] }).slice(1) : [];
  const isBodyKey = inner.some((step) => keysWritten(step).includes(keys[3] ?? ""));
  if (!isBodyKey || inner.some((step) => step.kind === "done" && step.output !== undefined)) return here;
  return follow(flow, keys.slice(3), [], seen);
}

export function originOf(flow: Flow, text: string, owners: Step[]): Origin | undefined {
  const path = parsePath(text);
  return path && !path.inRun ? follow(flow, path.keys, owners, []) : undefined;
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
