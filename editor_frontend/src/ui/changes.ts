// A form may stay open while a colleague changes the same record. Saving it must not undo their change.
import { objectFrom } from "../api/json";
import { type Tree, getIn, isList, isTree, same } from "../flow/tree";

const CONFLICT = "Someone else changed this while you were editing, so nothing was saved. Reload to see their change.";

const isNames = (value: unknown): value is string[] => isList(value) && value.every((item) => typeof item === "string");

function reapply(opened: unknown, edited: unknown, current: unknown): unknown {
  if (same(edited, opened)) return current;
  if (same(current, opened) || same(current, edited)) return edited;
  if (isNames(opened) && isNames(edited) && isNames(current)) {
    const kept = current.filter((name) => edited.includes(name) || !opened.includes(name));
    return [...new Set([...kept, ...edited.filter((name) => !opened.includes(name))])];
  }
  if (!isTree(opened) || !isTree(edited) || !isTree(current)) throw new Error(CONFLICT);
  const entries = Object.keys({ ...current, ...edited }).map(
    (key) => [key, reapply(getIn(opened, [key]), getIn(edited, [key]), getIn(current, [key]))] as const,
  );
  return objectFrom(entries.filter(([, value]) => value !== undefined));
}

/**
 * The body of a PATCH: only what was edited since the form was opened, applied to the record as it is now.
 * Throws if a colleague changed the same thing, or deleted the record.
 */
export function changesToSend(opened: object, edited: object, current: object | undefined): Tree {
  if (!current) throw new Error(CONFLICT);
  const changed = Object.entries(edited).filter(([key, value]) => !same(value, getIn(opened, [key])));
  return objectFrom(changed.map(([key, value]) => [key, reapply(getIn(opened, [key]), value, getIn(current, [key]))]));
}
