// What an admin has typed into a kind's form, and what is sent of it.
import { type Json, type JsonObject, isObject } from "../api/json";
import type { Schema } from "../tools/catalog";
import { same } from "../flow/tree";
import type { Kind } from "./queries";

export type Entries = Record<string, Json | undefined>;

const isEmpty = (value: Json | undefined) =>
  value === undefined ||
  value === "" ||
  (Array.isArray(value) ? value.length === 0 : isObject(value) && Object.keys(value).length === 0);

/** The fields of `schema` that apply with these settings. */
export function shownFields(kind: Kind, schema: Schema, settings: Entries): [string, Schema][] {
  const valueOf = (key: string) => settings[key] ?? kind.settingsSchema.properties?.[key]?.default ?? null;
  return Object.entries(schema.properties ?? {}).filter(([, field]) =>
    Object.entries(field.shownWith ?? {}).every(([key, values]) => values.includes(valueOf(key))),
  );
}

function filledIn(fields: [string, Schema][], entries: Entries): JsonObject {
  return Object.fromEntries(fields.flatMap(([key]) => (isEmpty(entries[key]) ? [] : [[key, entries[key] as Json]])));
}

export const settingsToSend = (kind: Kind, settings: Entries) =>
  filledIn(shownFields(kind, kind.settingsSchema, settings), settings);

/** A kept secret whose field no longer applies is removed, by a null. */
export function secretsToSend(kind: Kind, settings: Entries, secrets: Entries, kept: string[]): JsonObject {
  const fields = shownFields(kind, kind.secretsSchema, settings);
  const gone = kept.filter((key) => !fields.some(([shown]) => shown === key));
  return { ...Object.fromEntries(gone.map((key) => [key, null])), ...filledIn(fields, secrets) };
}

/** Whether the server will want the secrets again. */
export function isMoved(kind: Kind, before: Entries, after: Entries): boolean {
  return Object.entries(kind.settingsSchema.properties ?? {}).some(([key, field]) => {
    const [old, changed] = [before[key], after[key]].map((value) => (isEmpty(value) ? field.default : value));
    return !kind.harmless.includes(key) && !same(old, changed);
  });
}

/** The server does not look for a shorter secret in replies, since it would match honest data too. */
export const MIN_HIDDEN_LENGTH = 6;

export const hasShortSecret = (secrets: Entries): boolean =>
  Object.values(secrets).some((value) =>
    typeof value === "string"
      ? value.trim() !== "" && value.trim().replace(/^(bearer|token) +/i, "").length < MIN_HIDDEN_LENGTH
      : isObject(value) && hasShortSecret(value),
  );
