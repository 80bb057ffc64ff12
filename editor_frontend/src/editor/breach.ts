import type { StepMark, Trail } from "../canvas/scene";
import type { Problem } from "./checking";

/** A route that breaks an approval rule, to draw: the selected step's, or else the first. */
export function breachTrail(problems: Problem[], selected: string[]): Trail | undefined {
  const breaches = problems.filter(({ breach }) => breach);
  const steps = (breaches.find(({ spot }) => selected.includes(spot.step ?? "")) ?? breaches[0])?.breach?.route;
  if (!steps) return undefined;
  const marks = steps.map((step, index): [string, StepMark] => [
    step,
    { state: index === steps.length - 1 ? "unapproved" : "onRoute" },
  ]);
  return { marks: Object.fromEntries(marks), route: steps.slice(1).map((step, index) => [steps[index] ?? "", step]) };
}
