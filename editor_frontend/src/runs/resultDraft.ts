/** A step's result, laid out for a person to fill in. */
import { isNumber, isObject, type Json } from "../api/json";
import { EVERY } from "../flow/origins";
import type { PartRead } from "../flow/partsRead";
import { isPosition } from "../flow/paths";
import { propertiesOf } from "../flow/schemas";
import { freeDraft, type FreeDraft } from "../ui/form/freeValue";

const BLANKS = new Map<Json | undefined, Json>([
  ["object", {}],
  ["array", []],
  ["integer", 0],
  ["number", 0],
  ["boolean", true],
  ["string", ""],
]);

const MOST_ITEMS = 10;

function schemaDraft(schema: Json | undefined): FreeDraft {
  if (!isObject(schema)) return freeDraft(null);
  const [example = BLANKS.get(schema.type) ?? ""] = Array.isArray(schema.examples) ? schema.examples : [];
  const parts = propertiesOf(schema).map(({ name, label = name, part }) => ({
    ...schemaDraft(part),
    name,
    title: label,
  }));
  const fixedKind = BLANKS.has(schema.type) && schema.type !== "boolean";
  return { ...freeDraft(example), ...(parts.length ? { parts } : {}), fixedKind };
}

function withPart(draft: FreeDraft, { keys: [key, ...keys], comparedWith }: PartRead): FreeDraft {
  const isFree = !draft.fixedKind && (draft.kind === "text" || draft.kind === "nothing");
  if (key === undefined) {
    const blank = isNumber(comparedWith) ? 0 : typeof comparedWith === "boolean" ? true : "";
    return isFree ? { ...draft, ...freeDraft(blank, draft.name) } : draft;
  }
  const isOfList = key === EVERY || key === "length" || isPosition(key);
  const kind = isFree ? (isOfList ? "list" : "object") : draft.kind;
  const inner = (part: FreeDraft) => withPart(part, { keys, comparedWith });
  if (kind === "list" && isOfList) {
    const at = isPosition(key) ? Number(key) : 0;
    if (key === "length" || at >= MOST_ITEMS) return { ...draft, kind };
    const items = Array.from(
      { length: Math.max(at + 1, draft.parts.length) },
      (_, index) => draft.parts[index] ?? freeDraft(""),
    );
    return { ...draft, kind, parts: items.map((item, index) => (key === EVERY || index === at ? inner(item) : item)) };
  }
  if (kind !== "object" || key === EVERY) return draft;
  const isThere = draft.parts.some((part) => part.name === key);
  if (!isThere && draft.parts.some((part) => part.title)) return draft;
  const parts = isThere ? draft.parts : [...draft.parts, freeDraft("", key)];
  return { ...draft, kind, parts: parts.map((part) => (part.name === key ? inner(part) : part)) };
}

/** It has the parts that the schema names, and within those the ones that the flow reads. */
export const resultDraft = (schema: Json | undefined, read: PartRead[]): FreeDraft =>
  read.reduce(withPart, schemaDraft(schema));
