// What steps and values are called on screen.
import { own } from "../api/json";
import { type Field, type Flow, KIND_TITLES, type Step } from "./model";
import { keysWritten, wordsFrom } from "./names";
import { EVERY, mapBinding, originOf, writerOf } from "./origins";
import { isPosition, parsePath, statePath } from "./paths";
import { everyStep, findStep, ownersOf } from "./places";
import { shownAs } from "./questions";
import { derived } from "./remembered";
import { replaceSlots } from "./templates";

export function stepTitle(step: Step): string {
  if (step.label?.trim()) return step.label;
  if (step.kind !== "done") return wordsFrom(step.name);
  return step.outcome === undefined ? KIND_TITLES.done : wordsFrom(step.outcome);
}

const BODY_ENDS: Partial<Record<Step["kind"], string>> = {
  loop: "End of round",
  map: "End of item",
  parallel: "End of path",
};

/** Inside a body, a plain Finish ends only that pass through it, and its title says so. */
export function titleIn(flow: Flow, step: Step): string {
  const owner = step.kind === "done" && !step.label && !step.outcome && ownersOf(flow, step.name).at(-1);
  return (owner && BODY_ENDS[owner.kind]) || stepTitle(step);
}

export const fieldTitle = (field: Field): string => field.label?.trim() || wordsFrom(field.name ?? "Item");

const RUN_FACTS: Record<string, string> = {
  id: "Run reference",
  url: "Link to the run",
  startedAt: "When it started",
  startedBy: "Who started it",
};

const PARTS: Record<string, string> = {
  length: "How many",
  choice: "Answer",
  ok: "Succeeded",
  converged: "Goal reached",
  iterations: "Rounds done",
  stop: "Why it stopped",
  output: "Result",
};

/** The declared field behind a path, if there is one. */
export function fieldAt(flow: Flow, path: string, owners: Step[]): Field | undefined {
  const [root, ...rest] = originOf(flow, path, owners)?.keys ?? [];
  const writer = writerOf(flow, root);
  const fields = writer?.kind === "agent" ? (writer.output as Field[] | undefined) : writer?.fields;
  const top =
    flow.input?.find((field) => field.name === root) ?? (fields && writer?.assignTo === root ? { fields } : undefined);
  return rest.reduce<Field | undefined>(
    (field, key) =>
      field?.items && (key === EVERY || isPosition(key)) ? field.items : field?.fields?.find((one) => one.name === key),
    top,
  );
}

/** The keys that more than one step sets. */
const sharedKeys = derived((flow: Flow) => {
  const seen = new Set<string>();
  return new Set(
    everyStep(flow)
      .flatMap(keysWritten)
      .filter((key) => seen.has(key) || !seen.add(key)),
  );
});

function rootLabel(flow: Flow, key: string, owners: Step[], isWhole: boolean): string {
  if (mapBinding(owners, key)) return `This ${wordsFrom(key).toLowerCase()}`;
  const field = flow.input?.find((one) => one.name === key);
  const writer = writerOf(flow, key);
  if (field) return fieldTitle(field);
  if (!writer || sharedKeys(flow).has(key)) return wordsFrom(key);
  const title = stepTitle(writer);
  if (writer.detailsTo === key) return `Details of ${title}`;
  if (writer.assignTo !== key) return `Error of ${title}`;
  if (!isWhole) return title;
  return writer.kind === "checkpoint" ? `Answer to ${title}` : `Result of ${title}`;
}

function labelParts(flow: Flow, text: string, owners: Step[]): string[] {
  const path = parsePath(text);
  if (!path) return [text.trim() ? "An unreadable value" : "…"];
  const { keys, inRun } = path;
  if (keys.length === 0) return [inRun ? "This run" : "Everything so far"];
  return keys.map((key, index) => {
    if (inRun) return (index === 0 && own(RUN_FACTS, key)) || wordsFrom(key);
    if (index === 0) return rootLabel(flow, key, owners, keys.length === 1);
    const field = fieldAt(flow, statePath(...keys.slice(0, index + 1)), owners);
    if (field?.name !== undefined) return fieldTitle(field);
    return isPosition(key) ? `Item ${Number(key) + 1}` : (own(PARTS, key) ?? wordsFrom(key));
  });
}

export const valueLabel = (flow: Flow, path: string, owners: Step[]): string =>
  labelParts(flow, path, owners).join(" › ");

/** For the diagram, where room is short: a declared field goes by its own label alone. */
export function shortLabel(flow: Flow, path: string, owners: Step[]): string {
  const field = fieldAt(flow, path, owners);
  return field?.name === undefined ? valueLabel(flow, path, owners) : fieldTitle(field);
}

export const templateWords = (flow: Flow, text: string, owners: Step[]): string =>
  replaceSlots(text, (path) => `‹${shortLabel(flow, path, owners)}›`);

/** The checker quotes a result by its key and an unlabelled step by its name. Here both have other titles. */
export function inScreenWords(flow: Flow, message: string, owners: Step[]): string {
  return message.replace(/(uses |compares )?“([^“”]+)”/g, (written, verb: string | undefined, quoted: string) => {
    const [root = "", ...rest] = quoted.split(" › ");
    const step = verb === undefined ? findStep(flow, quoted) : undefined;
    if (step) return `“${titleIn(flow, findStep(flow, shownAs(flow, quoted)) ?? step)}”`;
    if (!verb || !(writerOf(flow, root) ?? mapBinding(owners, root))) return written;
    return `${verb}“${[rootLabel(flow, root, owners, rest.length === 0), ...rest].join(" › ")}”`;
  });
}
