import { createContext } from "react";
import { stringifyJson, type JsonObject } from "../../api/json";
import type { Field } from "../../api/language";
import { LOCALE } from "../../flow/format";

/**
 * Given where nobody is logged in. Files then wait here, each under the text that stands for it, and travel with
 * the form, and people are typed in, since a visitor may not list them.
 */
export const VisitorFiles = createContext<Map<string, File> | null>(null);

export const takesFiles = (field: Omit<Field, "name">): boolean =>
  field.type === "file" || (field.items ? takesFiles(field.items) : !!field.fields?.some(takesFiles));

export const filesLimit = (maxBytes: number) => `Files can be up to ${maxBytes / 2 ** 20} MB together.`;

/** What was typed, as JSON in the part called `part`, and beside it the files that it names. */
export function withFiles(part: string, typed: JsonObject, files: Map<string, File>, maxBytes: number): FormData {
  const text = stringifyJson({ ...typed, locale: LOCALE });
  const chosen = [...files].filter(([key]) => text.includes(key));
  if (chosen.reduce((sum, [, file]) => sum + file.size, 0) > maxBytes) throw new Error(filesLimit(maxBytes));
  const body = new FormData();
  body.set(part, text);
  for (const [key, file] of chosen) body.set(key, file);
  return body;
}
