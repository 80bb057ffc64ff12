// Text with `{{path}}` in it. The grammar is that of flowstudio/language/templates.py.
import { parsePath } from "./paths";

export interface Slot {
  from: number;
  to: number;
  path: string;
}

// The look-ahead with its back-reference stands in for a possessive group, which JavaScript lacks.
// A slot that is never closed matches too, so that no text is scanned twice.
const SLOT = /\{\{(?!\{)(?=((?:\["(?:[^"\\]|\\.){0,500}"\]|[^{}])*))\1(\}\})?/g;

export function slotsOf(text: string): Slot[] {
  if (!text.includes("{{")) return [];
  return [...text.matchAll(SLOT)]
    .filter((found) => found[2])
    .map((found) => ({ from: found.index, to: found.index + found[0].length, path: (found[1] ?? "").trim() }))
    .filter((slot) => parsePath(slot.path));
}

export const slotFor = (path: string): string => `{{${path}}}`;

/** The path, where the text is exactly one `{{path}}`. */
export function wholePath(text: string): string | undefined {
  const [slot] = slotsOf(text);
  return slot?.from === 0 && slot.to === text.length ? slot.path : undefined;
}

export function replaceSlots(text: string, replace: (path: string, written: string) => string): string {
  let result = "";
  let at = 0;
  for (const slot of slotsOf(text)) {
    result += text.slice(at, slot.from) + replace(slot.path, text.slice(slot.from, slot.to));
    at = slot.to;
  }
  return result + text.slice(at);
}
