// A step that one author removed is removed on all sides before the rest is merged. One that is kept
// is removed from the base alone, and so counts as the other author's addition.
import type { Flow } from "../model";
import { everyStep, findStep, ownersOf, write } from "../places";
import { mainLink, shownAs } from "../questions";
import { partsOf, removeSteps } from "../removal";
import { same } from "../tree";
import { type Resolve, type Sides, mapSides } from "./sides";

/** A step with its exits, but for the link that carries on after it: removing the step keeps what follows. */
export function contentOf(flow: Flow, name: string) {
  const step = findStep(flow, name);
  if (!step) return undefined;
  const onward = mainLink(flow, step);
  const unlinked = onward ? write(flow, onward, "") : flow;
  return partsOf(flow, step).map((part) => findStep(unlinked, part.name));
}

export function alignRemovals(sides: Sides<Flow>, resolve: Resolve): Sides<Flow> {
  const names = everyStep(sides[0])
    .filter(({ name, kind }) => kind !== "done" && shownAs(sides[0], name) === name)
    .map(({ name }) => name);
  return names.reduce((aligned, name) => {
    const [base, mine, theirs] = aligned;
    const [myStep, theirStep] = [findStep(mine, name), findStep(theirs, name)];
    const hasPlace = ownersOf(base, name).every((owner) => findStep(mine, owner.name) && findStep(theirs, owner.name));
    if (!findStep(base, name) || !hasPlace || (myStep && theirStep)) return aligned;
    const keeper = myStep ? "mine" : "theirs";
    const isEdited = (myStep ?? theirStep) && !same(contentOf(sides[0], name), contentOf(sides[myStep ? 1 : 2], name));
    if (isEdited && resolve({ step: name, keys: [] }, myStep, theirStep) === keeper)
      return [removeSteps(base, [name]), mine, theirs];
    return mapSides(aligned, (flow) => removeSteps(flow, [name]));
  }, sides);
}
