// The links between steps, and the Finish steps that keep every link leading somewhere.
import type { Body, Flow, Key, Spot, Step } from "./model";
import { uniqueStepName } from "./names";
import { bodiesOf, everyStep, findStep, keysTo, placesOf, read, write } from "./places";
import { weakMemoize } from "./memoize";
import { getIn, setIn } from "./tree";

export const nextOf = (step: string): Spot => ({ step, keys: ["next"] });

export function targetOf(flow: Body, link: Spot): string | undefined {
  const target = read(flow, link);
  return typeof target === "string" ? target : undefined;
}

/** The links of a step that are set. */
export const linksOf = weakMemoize((step: Step): Spot[] => {
  const cases = (step.cases ?? []).map((_, index) => ["cases", index, "next"]);
  return [...cases, ["otherwise"], ["next"], ["onFailure", "next"]]
    .filter((keys) => getIn(step, keys) !== undefined)
    .map((keys) => ({ step: step.name, keys }));
});

/** Only `next` may be left open. Without any other link a run would fail, or carry on where it must not. */
export const mayBeOpen = (link: Spot): boolean => link.keys.length === 1 && link.keys[0] === "next";

/** The keys from the flow to the body in which a link's target lies. */
export function bodyOfLink(flow: Body, link: Spot): Key[] | undefined {
  if (link.keys.at(-1) === "start") return keysTo(flow, link)?.slice(0, -1);
  return link.step === null ? undefined : placesOf(flow).get(link.step)?.bodyAt;
}

export const startLinksOf = (step: Step): Spot[] =>
  bodiesOf(step).map(({ keys }) => ({ step: step.name, keys: [...keys, "start"] }));

export const FLOW_START: Spot = { step: null, keys: ["start"] };

export const everyLink = (flow: Body): Spot[] => [
  FLOW_START,
  ...everyStep(flow).flatMap((step) => [...startLinksOf(step), ...linksOf(step)]),
];

const arrivals = weakMemoize((flow: Body) => {
  const found = new Map<string | undefined, Spot[]>();
  for (const link of everyLink(flow)) {
    const target = targetOf(flow, link);
    found.set(target, [...(found.get(target) ?? []), link]);
  }
  return found;
});

export const linksInto = (flow: Body, name: string): Spot[] => arrivals(flow).get(name) ?? [];

/** Puts steps into the body of a link, after the step that the link leaves. */
export function addSteps(flow: Flow, link: Spot, steps: Step[]): Flow {
  const bodyAt = bodyOfLink(flow, link);
  if (!bodyAt) return flow;
  const present = (getIn(flow, bodyAt) as Body | undefined)?.steps ?? [];
  const at = present.findIndex((step) => step.name === link.step) + 1;
  return setIn(flow, [...bodyAt, "steps"], [...present.slice(0, at), ...steps, ...present.slice(at)]);
}

/** Ends a link in a Finish of its own. */
export function finishAt(flow: Flow, link: Spot, details: Partial<Step> = {}): Flow {
  const name = uniqueStepName([flow], details.outcome ?? "finish");
  return write(addSteps(flow, link, [{ name, kind: "done", ...details }]), link, name);
}

export function pointAt(flow: Flow, link: Spot, target: string | undefined): Flow {
  return target === undefined && !mayBeOpen(link) ? finishAt(flow, link) : write(flow, link, target);
}

export const dropStep = (flow: Flow, name: string): Flow => write(flow, { step: name, keys: [] }, undefined);

/** Drops each Finish that an edit cut off, unless its author wrote something in it. */
export function dropOrphanedFinishes(before: Flow, after: Flow): Flow {
  const cutOff = everyStep(after).filter(
    (step) =>
      step.kind === "done" &&
      (step.message ?? step.output ?? step.note) === undefined &&
      linksInto(after, step.name).length === 0 &&
      findStep(before, step.name) &&
      linksInto(before, step.name).length > 0,
  );
  return cutOff.reduce((flow, step) => dropStep(flow, step.name), after);
}
