/** A value of no declared type, while it is being typed. */
import { isNumber, isObject, parseNumber, type Json } from "../../api/json";
import { asTyped, LOCALE } from "../../flow/format";

export const FREE_KINDS = {
  nothing: "Nothing",
  text: "Text",
  number: "Number",
  yes: "Yes",
  no: "No",
  object: "Named values",
  list: "List",
};
export type FreeKind = keyof typeof FREE_KINDS;

export interface FreeDraft {
  kind: FreeKind;
  name: string;
  text: string;
  parts: FreeDraft[];
  /** Set on a part that must be there under its name. */
  title?: string;
  fixedKind?: boolean;
}

export function freeDraft(value: Json, name = ""): FreeDraft {
  const draft = (kind: FreeKind, text = "", parts: FreeDraft[] = []) => ({ kind, name, text, parts });
  if (value === null) return draft("nothing");
  if (typeof value === "boolean") return draft(value ? "yes" : "no");
  if (isNumber(value)) return draft("number", asTyped(value));
  if (typeof value === "string") return draft("text", value);
  const entries = Array.isArray(value) ? value.map((item) => ["", item] as const) : Object.entries(value);
  const parts = entries.map(([key, part]) => freeDraft(part, key));
  return draft(isObject(value) ? "object" : "list", "", parts);
}

/** The server does not convert these, so thousands separators are refused rather than guessed at. */
export function readTyped(text: string, locale = LOCALE) {
  const point = asTyped(0.5, locale).charAt(1);
  return point !== "." && text.includes(".") ? undefined : parseNumber(text.trim().replace(point, "."));
}

export function freeFault(draft: FreeDraft): string | undefined {
  if (draft.kind === "number" && readTyped(draft.text) === undefined)
    return `Write a number such as ${asTyped(1200.5)}`;
}

/** Undefined while any part is unfinished. */
export function freeValue(draft: FreeDraft): Json | undefined {
  switch (draft.kind) {
    case "nothing":
      return null;
    case "yes":
    case "no":
      return draft.kind === "yes";
    case "text":
      return draft.text;
    case "number":
      return readTyped(draft.text);
    case "list":
    case "object": {
      const values = draft.parts.map(freeValue);
      if (!values.every((value) => value !== undefined)) return undefined;
      if (draft.kind === "list") return values;
      const names = draft.parts.map((part) => part.name);
      if (new Set(names).size < names.length) return undefined;
      return Object.fromEntries(names.map((name, index) => [name, values[index] ?? null]));
    }
  }
}
