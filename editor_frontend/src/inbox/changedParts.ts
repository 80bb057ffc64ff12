/** What differs between a fact and what it was before the request was corrected. */
import { isObject, own, type Json } from "../api/json";
import { labelOf } from "../flow/format";
import type { Shape } from "../flow/shape";
import { same } from "../flow/tree";

export interface ChangedPart {
  /** Empty for the whole fact. */
  labels: string[];
  shape?: Shape | null;
  /** Undefined for a line that was added, as `now` is for one that was removed. */
  was: Json | undefined;
  now: Json | undefined;
}

type Side = Json | undefined;

/** Lines that are the same at both ends are set aside first, so that removing one does not mark all below it. */
function changedLines(was: Json[], now: Json[], shape: Shape | null | undefined, labels: string[]): ChangedPart[] {
  let kept = 0;
  while (kept < Math.min(was.length, now.length) && same(was.at(-1 - kept), now.at(-1 - kept))) kept += 1;
  const [before, after] = [was.slice(0, was.length - kept), now.slice(0, now.length - kept)];
  return Array.from({ length: Math.max(before.length, after.length) }).flatMap((_, index) =>
    changedParts(before[index], after[index], shape, [...labels, `Line ${index + 1}`]),
  );
}

export function changedParts(was: Side, now: Side, shape?: Shape | null, labels: string[] = []): ChangedPart[] {
  if (same(was, now)) return [];
  if (Array.isArray(was) && Array.isArray(now) && shape?.type !== "choice")
    return changedLines(was, now, shape?.items, labels);
  if (!isObject(was) || !isObject(now)) return [{ labels, shape, was, now }];
  return Object.keys({ ...now, ...was }).flatMap((name) => {
    const field = shape?.fields?.find((declared) => declared.name === name) ?? { name };
    return changedParts(own(was, name) ?? null, own(now, name) ?? null, field, [...labels, labelOf(field)]);
  });
}
