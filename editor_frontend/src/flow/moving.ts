// Moving a step to a +, which stands for one link, or for several where routes join.
import { copySteps, putOnLink, reachable } from "./clips";
import { stepTitle } from "./labels";
import { bodyOfLink, linksInto, linksOf, dropOrphanedFinishes, targetOf } from "./links";
import { type Flow, type Spot, type Step, spotId } from "./model";
import { uniqueStepName } from "./names";
import { everyStep, findStep, placesOf, write } from "./places";
import { mainLink } from "./questions";
import { detachStep, partsOf } from "./removal";
import { renameStep } from "./renaming";
import { getIn, same } from "./tree";

const includes = (links: Spot[], link: Spot) => links.some((other) => spotId(other) === spotId(link));

/** Those of the links that stay behind when the step is taken out. */
function notOwn(flow: Flow, step: Step, links: Spot[]): Spot[] {
  const own = placesOf({ steps: partsOf(flow, step) });
  return links.filter((link) => link.step === null || !own.has(link.step));
}

/** Whether a run can first come to the step by these links only. A link back to it does not count. */
function isOnlyWayIn(flow: Flow, { name }: Step, links: Spot[]): boolean {
  const arrivals = linksInto(flow, name);
  if (!links.every((link) => includes(arrivals, link))) return false;
  const start = getIn(flow, [...(placesOf(flow).get(name)?.bodyAt ?? []), "start"]);
  const before = reachable(flow, String(start), name);
  const isForward = ({ step, keys }: Spot) => keys.at(-1) === "start" || (step !== name && before.has(step ?? ""));
  return arrivals.filter(isForward).every((link) => includes(links, link));
}

/** A side exit keeps its target, so it would come round to a step that was put further down its route. */
function wouldCircle(flow: Flow, step: Step, links: Spot[]): boolean {
  const clip = copySteps(flow, [step.name]) ?? {};
  const bodyAt = placesOf(flow).get(step.name)?.bodyAt;
  const near = links.filter((link) => same(bodyOfLink(flow, link), bodyAt));
  return partsOf(flow, step)
    .flatMap(linksOf)
    .flatMap((exit) => targetOf(clip, exit) ?? [])
    .filter((target) => !findStep(clip, target))
    .map((target) => reachable(flow, target))
    .some((route) => !route.has(step.name) && near.some((link) => route.has(link.step ?? "")));
}

/** Why the step cannot be moved to these links. Undefined if it can. */
export function whyNotMove(flow: Flow, name: string, links: Spot[]): string | undefined {
  const step = findStep(flow, name);
  if (!step) return "That step is no longer in the flow.";
  const title = `“${stepTitle(step)}”`;
  const others = notOwn(flow, step, links);
  const main = mainLink(flow, step);
  if (isOnlyWayIn(flow, step, links) || (others.length === 0 && main && includes(links, main)))
    return `${title} is already here.`;
  if (others.length === 0) {
    const exits = partsOf(flow, step).flatMap(linksOf);
    const isExit = links.some((link) => includes(exits, link));
    return `${title} cannot go ${isExit ? "on one of its own routes" : "inside itself"}.`;
  }
  return wouldCircle(flow, step, others)
    ? `${title} cannot go here: one of its own routes leads here, so the flow would go round in a circle.`
    : undefined;
}

export function moveStep(flow: Flow, name: string, links: Spot[]): Flow {
  const step = findStep(flow, name);
  const clip = copySteps(flow, [name]);
  if (!step || !clip || whyNotMove(flow, name, links)) return flow;
  const [link, ...also] = notOwn(flow, step, links);
  if (!link) return flow;
  const lifted = detachStep(flow, step, clip.steps);
  // Relinking around the step may have added a Finish with the name of one that is being moved.
  const clashes = everyStep(clip).filter((moved) => placesOf(lifted).has(moved.name));
  const cleared = clashes.reduce(
    (changed, moved) => renameStep(changed, moved.name, uniqueStepName([flow, lifted, changed], moved.name)),
    lifted,
  );
  // If the step's own outgoing link is among those that join, the links that led to the step replace it.
  const main = mainLink(flow, step);
  const healed = main && includes(links, main) ? notOwn(flow, step, linksInto(flow, name)) : [];
  const joining = [...also, ...healed.filter((joined) => targetOf(cleared, joined) === targetOf(cleared, link))];
  const parked = joining.reduce(
    (changed, joined) => write(changed, joined, name),
    putOnLink(cleared, link, clip, true),
  );
  return findStep(parked, name) ? dropOrphanedFinishes(flow, parked) : flow;
}
