// A Finish inside a body ends only that pass through it. So a "Reject" there stops nothing
// after the body, unless a later step looks at the answer.
import { stepTitle } from "./labels";
import type { Flow } from "./model";
import { findStep, placesOf } from "./places";
import { answersOf, routerOf } from "./questions";
import { rootsRead } from "./references";
import type { Problem } from "./unfinished";

export function unheededAnswers(flow: Flow): Problem[] {
  const nested = [...placesOf(flow).values()].filter(
    ({ step, owners }) => owners.length > 0 && answersOf(step).length > 1,
  );
  if (nested.length === 0) return [];
  const routers = new Set(nested.map(({ step }) => routerOf(flow, step)));
  const heeded = rootsRead(flow, (reader) => !reader || !routers.has(reader));
  return nested.flatMap(({ step, owners }): Problem[] => {
    const owner = owners.at(-1);
    const after = findStep(flow, owner?.next);
    // Going on to the next item is what a map is for.
    if (!owner || owner.kind === "map" || !after || (after.kind === "done" && after.outcome === undefined)) return [];
    const keys = [step.assignTo, step.detailsTo, owner.assignTo];
    if (keys.some((key) => key !== undefined && heeded.has(key))) return [];
    const message = `Whatever the answer is, the flow carries on after “${stepTitle(owner)}”. Add a Decide there that looks at this answer.`;
    return [{ spot: { step: step.name, keys: [] }, severity: "warning", message }];
  });
}
