/** A test while it is being walked: its input, and the pretend results given so far. */
import { isNumber, isObject, own, type Json, type JsonObject } from "../../api/json";
import type { Fault, Field, ItemField } from "../../api/language";
import type { DataTable } from "../../api/tables";
import { mapFields } from "../../flow/formScope";
import type { Field as Draft } from "../../flow/model";
import { isBlank, pointerTo } from "../../ui/form/draft";
import { readTyped } from "../../ui/form/freeValue";
import { asTyped } from "../../flow/format";

export type ScriptedResult = { value: Json } | { error: string } | { timeout: true } | { sendBack: string };

export interface Walk {
  input: JsonObject;
  outcomes: JsonObject;
  /** The walk as it was one result ago. */
  before?: Walk;
}

export function walkOn(walk: Walk, step: string, scripted: ScriptedResult): Walk {
  const earlier = own(walk.outcomes, step);
  const results = [...(Array.isArray(earlier) ? earlier : []), scripted];
  return { input: walk.input, outcomes: { ...walk.outcomes, [step]: results }, before: walk };
}

const REQUESTS = ["effects", "cards"];

/** What a later version must still do for the test to pass. An updated test goes on checking what it did `before`. */
export function expectationOf(result: JsonObject, withEffects: boolean, before: JsonObject = {}): JsonObject {
  const checked = Object.keys(before).filter((key) => !REQUESTS.includes(key));
  const keys = ["status", "outcome", "output", "message", "errorKind", ...checked, ...(withEffects ? REQUESTS : [])];
  return Object.fromEntries(keys.map((key) => [key, result[key] ?? null]));
}

/** The server does not convert a scripted result, so typed numbers are read here. What cannot be read is added to `faults`. */
export function withNumbers(field: ItemField & Partial<Field>, value: Json, faults: Fault[] = [], at = ""): Json {
  const refuse = (message: string) => {
    faults.push({ code: "bad-input", severity: "error", at, message });
    return value;
  };
  // Whether such a field is needed is for the server to say, which also works out the calculated ones.
  if ((field.showIf ?? field.requiredIf ?? field.calculate) && isBlank(value)) return null;
  if (Array.isArray(value)) {
    return value.map((item, index) => withNumbers(field.items ?? { type: "text" }, item, faults, pointerTo(at, index)));
  }
  if (isObject(value)) {
    const read = (field.fields ?? []).map((inner): [string, Json] => [
      inner.name,
      withNumbers(inner, own(value, inner.name) ?? null, faults, pointerTo(at, inner.name)),
    ]);
    return { ...value, ...Object.fromEntries(read) };
  }
  if (isBlank(value)) return field.required === false ? null : refuse("This is needed.");
  if (field.type !== "number" || isNumber(value)) return value;
  return readTyped(String(value)) ?? refuse(`Write a number such as ${asTyped(1200.5)}`);
}

/**
 * A test takes a looked-up value as it is typed, so that any balance can be tried and a saved test stays true.
 * A choice is typed too where the tester may not read its table.
 */
export function fieldsForTest(fields: Draft[], tables: DataTable[] | undefined): Field[] {
  return mapFields(fields, ({ lookUp, ...field }) => {
    const isClosed = tables?.some(({ id, mayRead }) => id === field.fromTable?.table && !mayRead);
    return isClosed ? { ...field, type: "text", fromTable: undefined, several: undefined } : field;
  }) as Field[];
}
