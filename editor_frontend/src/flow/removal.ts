// Taking steps out of a flow, and relinking what led to them.
import { dropStep, linksInto, pointAt, dropOrphanedFinishes } from "./links";
import type { Flow, Step } from "./model";
import { findStep, placesOf } from "./places";
import { routerOf, successor } from "./questions";
import { mapSteps } from "./references";
import { setIn } from "./tree";

/** The stored steps that one node stands for. */
export function partsOf(flow: Flow, step: Step): Step[] {
  const router = routerOf(flow, step);
  return router ? [step, router] : [step];
}

/** Takes out `parts`, and points what led to `step` at what came after it. */
export function detachStep(flow: Flow, step: Step, parts: Step[]): Flow {
  const names = parts.map((part) => part.name);
  const after = successor(flow, step.name);
  const onward = after !== undefined && !names.includes(after) && findStep(flow, after) ? after : undefined;
  const healed = linksInto(flow, step.name)
    .filter((into) => into.keys.at(-1) === "start" || !names.includes(into.step ?? ""))
    .reduce(
      (changed, into) =>
        pointAt(changed, into, into.step === onward && into.keys.at(-1) !== "start" ? undefined : onward),
      flow,
    );
  return names.reduce(dropStep, healed);
}

export function removeSteps(flow: Flow, names: string[]): Flow {
  const removed = names.reduce((changed, name) => {
    const step = findStep(changed, name);
    return step ? dropOrphanedFinishes(changed, detachStep(changed, step, partsOf(changed, step))) : changed;
  }, flow);
  return mapSteps(removed, (step) => {
    const left = step.excludeAnswerersOf?.filter((name) => placesOf(removed).has(name));
    return left?.length === step.excludeAnswerersOf?.length
      ? step
      : setIn(step, ["excludeAnswerersOf"], left?.length ? left : undefined);
  });
}
