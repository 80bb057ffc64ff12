// What steps and values are called on screen. The server's messages use the same words, and
// tests/language/labels.json holds both to the same results.
import { BODY_ENDS, BUILT_IN_PARTS, VALUE_LABELS } from "../api/draft.generated";
import { own } from "../api/json";
import type { Shape } from "./shape";
import { linksInto } from "./links";
import { type Field, type Flow, KIND_TITLES, type Step } from "./model";
import { keysWritten, wordsFrom } from "./names";
import { EVERY, mapBinding, originOf, writerOf } from "./origins";
import { isPosition, parsePath, statePath } from "./paths";
import { everyStep, findStep, ownersOf } from "./places";
import { shownAs } from "./questions";
import { weakMemoize } from "./memoize";
import { type Tools, resultShape, rowShape } from "./schemas";
import { replaceSlots } from "./templates";

export function stepTitle(step: Step): string {
  if (step.label?.trim()) return step.label;
  if (step.kind !== "done") return wordsFrom(step.name);
  return step.outcome === undefined ? KIND_TITLES.done : wordsFrom(step.outcome);
}

/** Inside a body, a plain Finish ends only that pass through it, and its title says so. */
export function titleIn(flow: Flow, step: Step): string {
  const owner = step.kind === "done" && !step.label && !step.outcome && ownersOf(flow, step.name).at(-1);
  return (owner && own<string>(BODY_ENDS, owner.kind)) || stepTitle(step);
}

/** The titles that more than one step on the diagram has. */
const sharedTitles = weakMemoize((flow: Flow) =>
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

const worded = (form: keyof typeof VALUE_LABELS, text: string) => VALUE_LABELS[form].replace("{}", () => text);

const isItem = (key: string) => key === EVERY || isPosition(key);

/** The declared field behind a path, if there is one. */
export function fieldAt(flow: Flow, path: string, owners: Step[]): Field | undefined {
  const [root, ...rest] = originOf(flow, path, owners)?.keys ?? [];
  const writer = writerOf(flow, root);
  const fields = writer?.kind === "agent" ? (writer.output as Field[] | undefined) : writer?.fields;
  const top =
    flow.input?.find((field) => field.name === root) ?? (fields && writer?.assignTo === root ? { fields } : undefined);
  return rest.reduce<Field | undefined>(
    (field, key) =>
      field?.items && isItem(key) ? field.items : field?.fields?.find((candidate) => candidate.name === key),
    top,
  );
}

/** The keys that more than one step sets. */
const sharedKeys = weakMemoize((flow: Flow) => repeated(everyStep(flow).flatMap(keysWritten)));

type Part = Shape & { label?: string | null };

function resultParts(step: Step, tools: Tools): Shape | undefined {
  const { answer, body, loop, verdict } = BUILT_IN_PARTS;
  const tool = tools.get(step.tool ?? "");
  if (tool) return rowShape(step, tools) ?? resultShape(tool);
  if (step.kind === "map") return { items: body };
  if (step.kind === "parallel") return { fields: step.branches?.map(({ name = "" }) => ({ name, ...body })) };
  if (step.kind === "loop") return loop;
  return step.fields ? answer : step.verdict === undefined ? undefined : verdict;
}

const partOf = (shape: Part | undefined, key: string): Part | undefined =>
  shape?.fields?.find((field) => field.name === key) ?? (isItem(key) ? shape?.items : null) ?? undefined;

/** What a tool, or the language itself, says of a value that a step sets. */
export function setShape(flow: Flow, path: string, owners: Step[], tools: Tools): Part | undefined {
  const [root, ...rest] = originOf(flow, path, owners)?.keys ?? [];
  const writer = writerOf(flow, root);
  if (!writer) return undefined;
  const { details, error } = BUILT_IN_PARTS;
  return rest.reduce(
    partOf,
    writer.assignTo === root ? resultParts(writer, tools) : writer.detailsTo === root ? details : error,
  );
}

function rootLabel(flow: Flow, key: string, owners: Step[], isWhole: boolean): string {
  if (mapBinding(owners, key)) return worded("item", wordsFrom(key).toLowerCase());
  const field = flow.input?.find((candidate) => candidate.name === key);
  const writer = writerOf(flow, key);
  if (field) return fieldTitle(field);
  if (!writer || sharedKeys(flow).has(key)) return wordsFrom(key);
  const title = stepTitle(writer);
  if (writer.detailsTo === key) return worded("details", title);
  if (writer.assignTo !== key) return worded("error", title);
  return isWhole && writer.kind === "checkpoint" ? worded("answer", title) : title;
}

/** A label for each key of the path. */
export function labelParts(flow: Flow, text: string, owners: Step[], tools: Tools): string[] {
  const path = parsePath(text);
  if (!path) return [text.trim() ? "An unreadable value" : "…"];
  const { keys, inRun } = path;
  if (keys.length === 0) return [VALUE_LABELS[inRun ? "run" : "state"]];
  return keys.map((key, index) => {
    if (inRun) return keys.slice(0, index + 1).reduce(partOf, BUILT_IN_PARTS.run)?.label ?? wordsFrom(key);
    if (index === 0) return rootLabel(flow, key, owners, keys.length === 1);
    // In the result of a for-each, what a step inside it set goes by that step.
    const origin = originOf(flow, statePath(...keys.slice(0, index + 1)), owners);
    if (origin?.own === 1 && origin.keys.length === 1) return rootLabel(flow, key, [], true);
    const holder = statePath(...keys.slice(0, index));
    const field = fieldAt(flow, holder, owners)?.fields?.find(({ name }) => name === key);
    if (field) return fieldTitle(field);
    if (isPosition(key)) return worded("position", String(Number(key) + 1));
    const declared = partOf(setShape(flow, holder, owners, tools), key)?.label;
    return declared || (key === "length" ? VALUE_LABELS.length : wordsFrom(key));
  });
}

export const valueLabel = (flow: Flow, path: string, owners: Step[], tools: Tools): string =>
  labelParts(flow, path, owners, tools).join(" › ");

/** For the diagram, where room is short: a declared field goes by its own label alone. */
export function shortLabel(flow: Flow, path: string, owners: Step[], tools: Tools): string {
  const field = fieldAt(flow, path, owners);
  const isOwn = field?.name !== undefined && originOf(flow, path, owners)?.own;
  return isOwn ? fieldTitle(field) : valueLabel(flow, path, owners, tools);
}

export const templateWords = (flow: Flow, text: string, owners: Step[], tools: Tools): string =>
  replaceSlots(text, (path) => `‹${shortLabel(flow, path, owners, tools)}›`);
