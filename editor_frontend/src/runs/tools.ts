/** What a tool's schemas say about the values that it takes and gives. */
import { isObject, type Json } from "../api/json";
import { freeDraft, type FreeDraft } from "../ui/form/freeValue";
import type { Shape } from "../ui/ValueView";

function propertiesOf(schema: Json | undefined) {
  const properties = isObject(schema) && isObject(schema.properties) ? schema.properties : {};
  return Object.entries(properties).map(([name, part]) => ({
    name,
    part,
    label: isObject(part) && typeof part.title === "string" ? part.title : name,
  }));
}

export function schemaShape(schema: Json | undefined): Shape {
  return { fields: propertiesOf(schema).map(({ name, label, part }) => ({ ...schemaShape(part), name, label })) };
}

const BLANKS = new Map<Json | undefined, Json>([
  ["object", {}],
  ["array", []],
  ["integer", 0],
  ["number", 0],
  ["boolean", true],
  ["string", ""],
]);

/** A result to fill in, with the parts that the schema names already laid out. */
export function resultDraft(schema: Json | undefined): FreeDraft {
  if (!isObject(schema)) return freeDraft(null);
  const [example = BLANKS.get(schema.type) ?? ""] = Array.isArray(schema.examples) ? schema.examples : [];
  const parts = propertiesOf(schema).map(({ name, label, part }) => ({ ...resultDraft(part), name, title: label }));
  const fixedKind = BLANKS.has(schema.type) && schema.type !== "boolean";
  return { ...freeDraft(example), ...(parts.length ? { parts } : {}), fixedKind };
}
