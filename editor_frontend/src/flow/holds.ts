// "Set an amount aside" has a second exit, which a request takes when there is not enough.
import { finishAt } from "./links";
import type { Flow, Step } from "./model";
import { findStep, write } from "./places";

export const NOT_ENOUGH_EXIT = "Not enough, or no such row";
export const NOT_ENOUGH_ENDING = { label: "Not enough", outcome: "not enough" };

export const isHold = (step: Partial<Step> | undefined) => step?.tool === "rows.hold";

/** Call after changing a step's settings. */
export function syncHold(before: Flow, after: Flow, name: string): Flow {
  const step = findStep(after, name);
  if (!step || isHold(step) === isHold(findStep(before, name))) return after;
  const policy = { step: name, keys: ["onFailure"] };
  if (isHold(step) && !step.onFailure)
    return finishAt(
      write(after, policy, { action: "skip" }),
      { step: name, keys: ["onFailure", "next"] },
      NOT_ENOUGH_ENDING,
    );
  const isOwnExit = findStep(after, step.onFailure?.next)?.outcome === NOT_ENOUGH_ENDING.outcome;
  return !isHold(step) && isOwnExit ? write(after, policy, undefined) : after;
}
