// What steps and values are called on screen.
import { own } from "../api/json";
import type { Shape } from "./shape";
import { linksInto } from "./links";
import { type Field, type Flow, KIND_TITLES, type Step } from "./model";
import { keysWritten, wordsFrom } from "./names";
import { EVERY, mapBinding, originOf, writerOf } from "./origins";
import { isPosition, parsePath, statePath } from "./paths";
import { everyStep, findStep, ownersOf } from "./places";
import { shownAs } from "./questions";
import { derived } from "./remembered";
import { type Tools, resultShape } from "./schemas";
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

/** The titles that more than one step on the diagram has. */
const sharedTitles = derived((flow: Flow) =>
  repeated(everyStep(flow).flatMap((step) => (shownAs(flow, step.name) === step.name ? [titleIn(flow, step)] : []))),
);

/** For lists, where its place does not tell a step from its namesakes: "Rejected (after Manager approval)". */
export function distinctTitle(flow: Flow, step: Step): string {
  const title = titleIn(flow, step);
  const [link] = sharedTitles(flow).has(title) ? linksInto(flow, step.name) : [];
  if (!link) return title;
  const from = link.step === null ? undefined : findStep(flow, shownAs(flow, link.step));
  if (!from) return `${title} (after Start)`;
  return `${title} (${link.keys.at(-1) === "start" ? "inside" : "after"} ${titleIn(flow, from)})`;
}

function repeated(texts: string[]): Set<string> {
  const seen = new Set<string>();
  return new Set(texts.filter((text) => seen.has(text) || !seen.add(text)));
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

const isItem = (key: string) => key === EVERY || isPosition(key);

/** The declared field behind a path, if there is one. */
export function fieldAt(flow: Flow, path: string, owners: Step[]): Field | undefined {
  const [root, ...rest] = originOf(flow, path, owners)?.keys ?? [];
  const writer = writerOf(flow, root);
  const fields = writer?.kind === "agent" ? (writer.output as Field[] | undefined) : writer?.fields;
  const top =
    flow.input?.find((field) => field.name === root) ?? (fields && writer?.assignTo === root ? { fields } : undefined);
  return rest.reduce<Field | undefined>(
    (field, key) => (field?.items && isItem(key) ? field.items : field?.fields?.find((one) => one.name === key)),
    top,
  );
}

/** The keys that more than one step sets. */
const sharedKeys = derived((flow: Flow) => repeated(everyStep(flow).flatMap(keysWritten)));

type Part = Shape & { label?: string | null };

// As in flowstudio/language/checker/results.py.
const GIVEN = [
  { name: "by", label: "Answered by" },
  { name: "at", label: "Answered at" },
];
const DETAILS: Shape = {
  fields: [...GIVEN, { name: "votes", items: { fields: [...GIVEN, { name: "value", label: "Answer" }] } }],
};
const ERROR: Shape = { fields: [{ name: "kind", label: "Kind of failure" }] };

/** What a tool, or the language itself, says of a value that a step sets. */
export function setShape(flow: Flow, path: string, owners: Step[], tools: Tools): Part | undefined {
  const [root, ...rest] = originOf(flow, path, owners)?.keys ?? [];
  const writer = writerOf(flow, root);
  if (!writer) return undefined;
  const tool = tools.get(writer.tool ?? "");
  const top = writer.assignTo === root ? tool && resultShape(tool) : writer.detailsTo === root ? DETAILS : ERROR;
  return rest.reduce<Part | undefined>(
    (shape, key) => shape?.fields?.find((one) => one.name === key) ?? (isItem(key) ? shape?.items : null) ?? undefined,
    top,
  );
}

function rootLabel(flow: Flow, key: string, owners: Step[], isWhole: boolean): string {
  if (mapBinding(owners, key)) return `This ${wordsFrom(key).toLowerCase()}`;
  const field = flow.input?.find((one) => one.name === key);
  const writer = writerOf(flow, key);
  if (field) return fieldTitle(field);
  if (!writer || sharedKeys(flow).has(key)) return wordsFrom(key);
  const title = stepTitle(writer);
  if (writer.detailsTo === key) return `Details of ${title}`;
  if (writer.assignTo !== key) return `Error of ${title}`;
  return isWhole && writer.kind === "checkpoint" ? `Answer to ${title}` : title;
}

function labelParts(flow: Flow, text: string, owners: Step[], tools: Tools): string[] {
  const path = parsePath(text);
  if (!path) return [text.trim() ? "An unreadable value" : "…"];
  const { keys, inRun } = path;
  if (keys.length === 0) return [inRun ? "This run" : "Everything so far"];
  return keys.map((key, index) => {
    if (inRun) return (index === 0 && own(RUN_FACTS, key)) || wordsFrom(key);
    if (index === 0) return rootLabel(flow, key, owners, keys.length === 1);
    const part = statePath(...keys.slice(0, index + 1));
    const field = fieldAt(flow, part, owners);
    if (field?.name !== undefined) return fieldTitle(field);
    if (isPosition(key)) return `Item ${Number(key) + 1}`;
    return setShape(flow, part, owners, tools)?.label || (own(PARTS, key) ?? wordsFrom(key));
  });
}

export const valueLabel = (flow: Flow, path: string, owners: Step[], tools: Tools): string =>
  labelParts(flow, path, owners, tools).join(" › ");

/** For the diagram, where room is short: a declared field goes by its own label alone. */
export function shortLabel(flow: Flow, path: string, owners: Step[], tools: Tools): string {
  const field = fieldAt(flow, path, owners);
  return field?.name === undefined ? valueLabel(flow, path, owners, tools) : fieldTitle(field);
}

export const templateWords = (flow: Flow, text: string, owners: Step[], tools: Tools): string =>
  replaceSlots(text, (path) => `‹${shortLabel(flow, path, owners, tools)}›`);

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
