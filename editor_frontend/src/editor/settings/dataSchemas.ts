// What a schema says about the box that a piece of data gets.
import { type Json, isNumber, parseJson } from "../../api/json";
import { fieldTitle } from "../../flow/labels";
import type { Field } from "../../flow/model";
import type { Schema } from "../../tools/catalog";

export const KINDS = {
  string: { words: "Text or a value", empty: "" },
  number: { words: "A number", empty: 0 },
  boolean: { words: "Yes or no", empty: true },
  object: { words: "Named values", empty: {} },
  array: { words: "A list", empty: [] },
  null: { words: "Nothing", empty: null },
} satisfies Record<string, { words: string; empty: Json }>;
export type DataKind = keyof typeof KINDS;

const FIELD_KINDS: Record<string, DataKind> = { number: "number", boolean: "boolean", list: "array", object: "object" };

export function schemaOfField(field: Field): Schema {
  if (field.several) return { type: "array", description: field.help, items: { type: "string", enum: field.options } };
  // What is calculated is never given.
  const fields = field.fields?.filter((inner) => !inner.calculate);
  return {
    type: FIELD_KINDS[field.type ?? ""] ?? "string",
    description: field.help,
    format: field.type === "file" || field.type === "date" ? field.type : undefined,
    enum: field.options,
    items: field.items && schemaOfField(field.items),
    required: fields
      ?.filter((inner) => inner.required !== false && !inner.showIf && !inner.requiredIf)
      .map((inner) => inner.name ?? ""),
    properties:
      fields &&
      Object.fromEntries(
        fields.map((inner) => [inner.name ?? "", { ...schemaOfField(inner), title: fieldTitle(inner) }]),
      ),
  };
}

export function kindOf(value: Json): DataKind {
  if (value === null) return "null";
  if (isNumber(value)) return "number";
  return Array.isArray(value) ? "array" : (typeof value as DataKind);
}

export function kindsOf(schema: Schema): DataKind[] {
  const types = [schema.type ?? []].flat().map((type) => (type === "integer" ? "number" : (type as DataKind)));
  return [...types, ...(schema.anyOf ?? []).flatMap(kindsOf)];
}

/** "listed" is one of the schema's choices, or a connection. */
export type Box = DataKind | "listed";

export function boxFor(schema: Schema, value: Json | undefined, chosen: Box | undefined, usually: DataKind): Box {
  const isConnection = schema.format === "connection";
  if (value === undefined) return chosen ?? (schema.enum || isConnection ? "listed" : (kindsOf(schema)[0] ?? usually));
  const isNamed = isConnection && chosen !== "string" && typeof value === "string" && !value.includes("{{");
  return isNamed || schema.enum?.includes(value) ? "listed" : kindOf(value);
}

/** With every reference replaced by what it names. One that goes round makes a circle, so draw it lazily. */
export function linked(root: Schema): Schema {
  const made = new Map<Schema, Schema>();
  const link = (schema: Schema): Schema => {
    const known = made.get(schema);
    if (known) return known;
    const part: Schema = { ...root.$defs?.[schema.$ref?.split("/").at(-1) ?? ""], ...schema };
    made.set(schema, part);
    part.items &&= link(part.items);
    part.anyOf &&= part.anyOf.map(link);
    part.properties &&= Object.fromEntries(
      Object.entries(part.properties).map(([name, property]) => [name, link(property)]),
    );
    return part;
  };
  return link(root);
}

/** Of a schema with several forms, the one for this kind of data. */
export const formFor = (schema: Schema, kind: DataKind): Schema => ({
  ...schema,
  ...schema.anyOf?.find((form) => kindsOf(form).includes(kind)),
});

/** What a new item of a list starts as. */
export function emptyOf(schema: Schema = {}): Json {
  if (!schema.properties) return schema.enum?.[0] ?? KINDS[kindsOf(schema)[0] ?? "string"].empty;
  const lists = Object.entries(schema.properties).filter(
    ([name, property]) => property.minItems && schema.required?.includes(name),
  );
  return Object.fromEntries(lists.map(([name, { items }]) => [name, [emptyOf(items)]]));
}

/** For a part that may be anything: 500 is a number, and a code such as 007 is text. */
export const numberOrText = (text: string): Json =>
  /^-?(0|[1-9]\d{0,30})(\.\d{1,30})?$/.test(text) ? parseJson(text) : text;

const MOST_UNFOLDED = 6;
const LEAST_UNFOLDED = 3;

/** The names of an object's parts: those to show, and those to fold away. What is required is always shown. */
export function foldedParts({ properties = {}, required = [] }: Schema): [string[], string[]] {
  const names = Object.keys(properties);
  const usual = names.filter((name) => required.includes(name) || !properties[name]?.rare);
  const ranked = [
    ...usual.filter((name) => required.includes(name)),
    ...usual.filter((name) => !required.includes(name)),
  ];
  const shown = usual.length > MOST_UNFOLDED ? ranked.slice(0, Math.max(required.length, LEAST_UNFOLDED)) : ranked;
  // What the other parts mean depends on the connection, so it is chosen first.
  const rank = (name: string) => Number(properties[name]?.format !== "connection");
  return [shown.toSorted((a, b) => rank(a) - rank(b)), names.filter((name) => !shown.includes(name))];
}
