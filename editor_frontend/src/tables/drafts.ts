// What was typed into a table and is not saved yet. The server converts and judges it.
import { type Json, type JsonObject, isNumber, own } from "../api/json";
import type { Field } from "../api/language";
import type { TableRow } from "../api/tables";
import { asTyped, moneyAsTyped } from "../flow/format";
import { same } from "../flow/tree";

export interface Draft {
  id: string;
  /** The row as its typist saw it. A new row has none. */
  base?: TableRow;
  typed: JsonObject;
  /** The row as someone else has left it, where that clashes with what was typed. Null if they deleted it. */
  theirs?: TableRow | null;
}

export const idOf = (row: TableRow) => `row:${row.address}`;

export const valuesOf = ({ base, typed }: Draft): JsonObject => ({ ...base?.values, ...typed });

export function cellText(value: Json | undefined, { currency }: Field): string {
  if (isNumber(value)) return currency ? moneyAsTyped(value, currency) : asTyped(value);
  if (typeof value === "boolean") return value ? "Yes" : "No";
  return typeof value === "string" ? value : "";
}

export function cellValue(typed: string, column: Field): Json {
  const text = typed.trim();
  if (column.type === "boolean" && /^(yes|no)$/i.test(text)) return text.toLowerCase() === "yes";
  return text || null;
}

/** A cell that is typed back to what it was is no change. */
export function withValues(draft: Draft, values: JsonObject, columns: Field[]): Draft {
  const isChange = ([name, value]: [string, Json]) => {
    const column = columns.find((candidate) => candidate.name === name);
    const before = own(draft.base?.values ?? {}, name) ?? null;
    return !same(value, before) && !(column && isNumber(before) && value === cellText(before, column));
  };
  return { ...draft, typed: Object.fromEntries(Object.entries({ ...draft.typed, ...values }).filter(isChange)) };
}

/** The columns that both the typist and someone else have changed. */
export const clashesWith = ({ base, typed }: Draft, theirs: TableRow): string[] =>
  Object.keys(typed).filter((name) => !same(own(base?.values ?? {}, name), own(theirs.values, name)));

/** Changes to other columns do not stand in the way, since only the typed ones are sent. */
export function caughtUp(draft: Draft, theirs: TableRow | null): Draft {
  return theirs && !clashesWith(draft, theirs).length
    ? { ...draft, base: theirs, theirs: undefined }
    : { ...draft, theirs };
}

/** For a deleted row, that adds it again. */
export const keepingMine = (draft: Draft): Draft =>
  draft.theirs ? { id: draft.id, base: draft.theirs, typed: draft.typed } : { id: draft.id, typed: valuesOf(draft) };

export function takingTheirs(draft: Draft): Draft {
  const { id, typed, theirs } = draft;
  if (!theirs) return { id, typed: {} };
  const clashes = clashesWith(draft, theirs);
  return {
    id,
    base: theirs,
    typed: Object.fromEntries(Object.entries(typed).filter(([name]) => !clashes.includes(name))),
  };
}
