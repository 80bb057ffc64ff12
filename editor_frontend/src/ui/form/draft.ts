/** A form's value while it is being filled in. The server converts it; nothing here judges it. */
import { isObject, own, stringifyJson, type Json, type JsonObject } from "../../api/json";
import type { Fault, Field, ItemField } from "../../api/language";

/** Selects what takes the focus in a field. */
export const CONTROL = ":is(input:not([hidden]), textarea, select, button)";

const MOST_BLANK_ROWS = 10;

/** The server fills it in. */
export const isWorkedOut = ({ calculate, lookUp }: Partial<Field>) => !!(calculate ?? lookUp);

export function blankValue(field: ItemField & Partial<Field>): Json {
  if (field.default != null) return field.default;
  if (field.required === false || field.requiredIf || isWorkedOut(field)) return null;
  const { items, min } = field;
  const rows = Math.min(Math.max(Number(min) || 1, 1), MOST_BLANK_ROWS);
  if (items) return Array.from({ length: rows }, () => blankValue(items));
  return field.type === "object" ? blankValues(field.fields ?? []) : null;
}

export function blankValues(fields: Field[]): JsonObject {
  return Object.fromEntries(fields.map((field) => [field.name, blankValue(field)]));
}

export function isBlank(value: Json | undefined): boolean {
  if (Array.isArray(value)) return value.every(isBlank);
  return isObject(value) ? Object.values(value).every(isBlank) : value == null || value === "";
}

/** Enter pressed at a field's end leaves a line break that nobody sees, and one invoice number would pass as another. */
export function asSent(values: JsonObject): JsonObject {
  const sent = (value: Json): Json => {
    if (typeof value === "string") return value.replace(/(?<!\n)\n+$/, "");
    return Array.isArray(value) ? value.map(sent) : isObject(value) ? asSent(value) : value;
  };
  return Object.fromEntries(Object.entries(values).map(([name, value]) => [name, sent(value)]));
}

export const pointerTo = (parent: string, key: string | number) =>
  `${parent}/${String(key).replaceAll("~", "~0").replaceAll("/", "~1")}`;

const keysIn = (pointer: string) =>
  pointer
    .split("/")
    .slice(1)
    .map((part) => part.replaceAll("~1", "/").replaceAll("~0", "~"));

const partOf = (value: Json | undefined, key: string) =>
  Array.isArray(value) ? value[Number(key)] : isObject(value) ? own(value, key) : undefined;

export const valueAtPointer = (whole: Json | undefined, pointer: string) => keysIn(pointer).reduce(partOf, whole);

/** Whether the value at a JSON Pointer has changed. A list that has lost a row counts, because its rows have moved. */
export function isEditedAt(pointer: string, before: Json | undefined, now: Json | undefined): boolean {
  for (const key of keysIn(pointer)) {
    if (Array.isArray(before) && Array.isArray(now) && now.length < before.length) return true;
    before = partOf(before, key);
    now = partOf(now, key);
  }
  return stringifyJson(before ?? null) !== stringifyJson(now ?? null);
}

/** True if the form shows every one of the faults, so that they need not be said again below it. */
export function areOnFields(faults: Fault[], fields: Field[] | null | undefined): boolean {
  const isOnField = ({ at }: Fault) => fields?.some(({ name }) => `${at}/`.startsWith(`${pointerTo("", name)}/`));
  return faults.length > 0 && faults.every(isOnField);
}

export function messageAt(faults: Fault[], at: string): string | undefined {
  return (
    faults
      .filter((fault) => fault.at === at)
      .map((fault) => fault.message)
      .join(" ") || undefined
  );
}
