// Names that nothing in the flow uses yet.
import { LIMITS } from "../api/draft.generated";
import { humanize } from "./format";
import { CHANGE_VALUE, type Flow, type Step } from "./model";
import { everyStep, placesOf } from "./places";
import { rootsRead } from "./references";
import { weakMemoize, memoize } from "./memoize";

export function uniqueName(wanted: string, isTaken: (name: string) => boolean, separator = ""): string {
  if (!isTaken(wanted)) return wanted;
  const stem = wanted.replace(/ ?\d+$/, "") || wanted;
  let count = 2;
  while (isTaken(`${stem}${separator}${String(count)}`)) count += 1;
  return `${stem}${separator}${String(count)}`;
}

export const uniqueStepName = (flows: Flow[], wanted: string): string =>
  uniqueName(wanted, (name) => flows.some((flow) => placesOf(flow).has(name)));

/** "Amount (EUR)" gives "amountEur". */
export function keyFrom(label: string, fallback: string): string {
  const words = label.toLowerCase().match(/[\p{L}\p{M}\p{N}]+/gu) ?? [];
  const key = words.map((word, index) => (index ? capitalised(word) : word)).join("");
  return Array.from(key).slice(0, 60).join("") || fallback;
}

export const outcomeFrom = (label: string): string => label.trim().toLowerCase().slice(0, LIMITS.nameLength);

const capitalised = (text: string) => text.replace(/^./u, (letter) => letter.toUpperCase());

/** "answer2" gives "Answer 2". */
export const wordsFrom = memoize((key) => humanize(key).replace(/(?<=\p{L}{2})(?=\d+$)/u, " "));

export const itemKey = (map: Step): string => map.as ?? "item";

/** A value that a step only changes keeps its name, its label and its origin. */
export const keysWritten = (step: Step): string[] =>
  [step.tool === CHANGE_VALUE ? undefined : step.assignTo, step.detailsTo, step.onFailure?.assignTo].filter(
    (key) => key !== undefined,
  );

export function keysSet(flow: Flow): Set<string> {
  const fields = (flow.input ?? []).map((field) => field.name ?? "");
  const written = everyStep(flow).flatMap((step) => [
    ...keysWritten(step),
    ...(step.kind === "map" ? [itemKey(step)] : []),
  ]);
  return new Set([...fields, ...written]);
}

/** Keys that are only read count too: what still reads a deleted value must not get a new one by accident. */
export const keysInUse = weakMemoize(
  (flow: Flow): ReadonlySet<string> => new Set([...keysSet(flow), ...rootsRead(flow)]),
);

export const uniqueKey = (flows: Flow[], wanted: string): string =>
  uniqueName(wanted, (key) => flows.some((flow) => keysInUse(flow).has(key)));
