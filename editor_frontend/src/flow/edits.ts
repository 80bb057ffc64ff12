// Every change that an author can make, as a value.
import { type Clip, putOnLink, withUniqueNames } from "./clips";
import { syncHold } from "./holds";
import { bodyOfLink, finishAt, mayBeOpen, pointAt, dropOrphanedFinishes } from "./links";
import type { Flow, Spot } from "./model";
import { moveStep } from "./moving";
import { uniqueName } from "./names";
import { findStep, placesOf, read, write } from "./places";
import { addExits, syncQuestion, shownAs } from "./questions";
import { removeSteps } from "./removal";
import { rename, renameEntry } from "./renaming";
import { syncRunTitle } from "./runTitle";
import { isTree, same, setIn } from "./tree";

export type Edit =
  /** Links in `also` share the first one's target, and are led through the new steps too. */
  | { type: "insert"; link: Spot; also?: Spot[]; clip: Clip }
  | { type: "remove"; steps: string[] }
  | { type: "move"; step: string; links: Spot[] }
  /** Without a target, the link ends. */
  | { type: "link"; link: Spot; target?: string }
  /** Sets, or with `undefined` removes, each of these keys of the object at the spot. */
  | { type: "set"; spot: Spot; values: Record<string | number, unknown> }
  | { type: "rename"; spot: Spot; to: string }
  | { type: "rename-entry"; spot: Spot; from: string; to: string }
  | { type: "add-case" | "add-path" | "add-exits"; step: string }
  | { type: "replace"; flow: Flow };

export const canLink = (flow: Flow, link: Spot, target: string): boolean =>
  shownAs(flow, target) === target &&
  findStep(flow, target) !== undefined &&
  same(placesOf(flow).get(target)?.bodyAt, bodyOfLink(flow, link));

function setValues(flow: Flow, spot: Spot, values: Record<string, unknown>): Flow {
  const holder = read(flow, spot);
  const changed = Object.entries(values).reduce(
    (result, [key, value]) => setIn(result, [Array.isArray(holder) ? Number(key) : key], value),
    holder,
  );
  const written = write(flow, spot, changed);
  if (spot.step === null) return syncRunTitle(flow, written);
  return written === flow
    ? written
    : dropOrphanedFinishes(flow, syncHold(flow, syncQuestion(flow, written, spot.step), spot.step));
}

function addPart(flow: Flow, name: string, list: "cases" | "branches"): Flow {
  const step = findStep(flow, name);
  if (!isTree(step) || step.kind !== (list === "cases" ? "branch" : "parallel")) return flow;
  const count = step[list]?.length ?? 0;
  const title = uniqueName(
    `Path ${String(count + 1)}`,
    (candidate) => Boolean(step.branches?.some((branch) => branch.name === candidate)),
    " ",
  );
  const added = write(flow, { step: name, keys: [list, count] }, list === "cases" ? {} : { name: title });
  const link = { step: name, keys: [list, count, list === "cases" ? "next" : "start"] };
  return pointAt(added, link, list === "cases" ? step.otherwise : undefined);
}

export function applyEdit(flow: Flow, edit: Edit): Flow {
  switch (edit.type) {
    case "insert": {
      const clip = withUniqueNames(flow, edit.clip);
      const inserted = putOnLink(flow, edit.link, clip);
      return dropOrphanedFinishes(
        flow,
        (edit.also ?? []).reduce((changed, link) => write(changed, link, clip.start), inserted),
      );
    }
    case "remove":
      return removeSteps(flow, edit.steps);
    case "move":
      return moveStep(flow, edit.step, edit.links);
    case "link":
      if (edit.target !== undefined)
        return canLink(flow, edit.link, edit.target)
          ? dropOrphanedFinishes(flow, write(flow, edit.link, edit.target))
          : flow;
      return dropOrphanedFinishes(
        flow,
        mayBeOpen(edit.link) ? write(flow, edit.link, undefined) : finishAt(flow, edit.link),
      );
    case "set":
      return setValues(flow, edit.spot, edit.values);
    case "rename":
      return rename(flow, edit.spot, edit.to);
    case "rename-entry":
      return renameEntry(flow, edit.spot, edit.from, edit.to);
    case "add-case":
      return addPart(flow, edit.step, "cases");
    case "add-path":
      return addPart(flow, edit.step, "branches");
    case "add-exits":
      return addExits(flow, edit.step);
    case "replace":
      return edit.flow;
  }
}
