// A clip is a piece of a flow on its way to a link: a new step, a copy, or a step being moved.
import { addSteps, bodyOfLink, finishAt, linksInto, linksOf, pointAt, dropOrphanedFinishes, targetOf } from "./links";
import { type Flow, type Spot, type Step } from "./model";
import { uniqueName, itemKey, keysInUse, keysWritten } from "./names";
import { everyStep, findStep, placesOf, write } from "./places";
import { mainLink } from "./questions";
import { partsOf } from "./removal";
import { renameStep, renameValue } from "./renaming";
import { same } from "./tree";

/** Its links that name ONWARD go to wherever the link that it is put on went. */
export interface Clip extends Flow {
  steps: Step[];
  start: string;
}

/** No step can have this name. */
export const ONWARD = "\n";

/** The Finish steps that only these steps lead to, by their side exits. */
function ownEndings(flow: Flow, parts: Step[], onward: (string | undefined)[]): Step[] {
  const names = new Set(parts.map((part) => part.name));
  const targets = new Set(parts.flatMap(linksOf).map((link) => targetOf(flow, link)));
  return [...targets].flatMap((name) => {
    const step = findStep(flow, name);
    if (step?.kind !== "done" || names.has(step.name) || onward.includes(name)) return [];
    const isOwn = linksInto(flow, step.name).every(
      (link) => link.keys.at(-1) !== "start" && names.has(link.step ?? ""),
    );
    return isOwn ? [step] : [];
  });
}

/** The steps of its own body that `from` leads to, and itself. No route is followed beyond `stop`. */
export function reachable(clip: Flow, from: string, stop?: string): Set<string> {
  const found = new Set([from]);
  for (const name of found) {
    const step = name === stop ? undefined : findStep(clip, name);
    for (const link of step ? linksOf(step) : []) found.add(targetOf(clip, link) ?? from);
  }
  return found;
}

/** Steps that are not linked to each other come out in a row. */
export function copySteps(flow: Flow, names: string[]): Clip | undefined {
  const chosen = [...placesOf(flow).values()]
    .filter(({ step, owners }) => names.includes(step.name) && !owners.some((owner) => names.includes(owner.name)))
    .map(({ step }) => step);
  const parts = [...new Set(chosen.flatMap((step) => partsOf(flow, step)))];
  const isInside = (name: string | null | undefined) => parts.some((part) => part.name === name);
  const mains = chosen.flatMap((step) => mainLink(flow, step) ?? []);
  const onward = mains.map((link) => targetOf(flow, link)).filter((name) => !isInside(name));
  const leaving = [
    ...mains.filter((link) => !isInside(targetOf(flow, link))),
    ...parts
      .filter((part) => part.kind === "branch")
      .flatMap(linksOf)
      .filter((link) => {
        const isAnswer = !chosen.some((step) => step.name === link.step);
        return !isAnswer && onward.includes(targetOf(flow, link));
      }),
  ];
  const whole: Flow = { steps: [...parts, ...ownEndings(flow, parts, onward)] };
  const isEntered = (step: Step) => linksInto(whole, step.name).length > 0;
  const heads: { name: string; members: Set<string> }[] = [];
  for (const { name } of [...chosen.filter((step) => !isEntered(step)), ...chosen]) {
    if (!heads.some((head) => head.members.has(name))) heads.push({ name, members: reachable(whole, name) });
  }
  const linked = leaving.reduce((clip, link) => {
    const row = heads.findLastIndex((head) => head.members.has(link.step ?? ""));
    return write(clip, link, heads[row + 1]?.name ?? ONWARD);
  }, whole);
  return heads[0] && { steps: linked.steps ?? [], start: heads[0].name };
}

/** Gives the clip's steps, values and titles names that the flow does not use. */
export function withUniqueNames(flow: Flow, clip: Clip): Clip {
  let renamed: Flow = clip;
  const used = keysInUse(flow);
  const own = new Set(keysInUse(clip));
  const uniqueKey = (key: string) => {
    const name = uniqueName(key, (candidate) => used.has(candidate) || own.has(candidate));
    own.add(name);
    return name;
  };
  for (const key of new Set(everyStep(clip).flatMap(keysWritten))) {
    if (used.has(key)) renamed = renameValue(renamed, key, uniqueKey(key));
  }
  const labels = new Set(everyStep(flow).map((step) => step.label));
  for (const step of everyStep(renamed)) {
    if (step.kind === "map" && used.has(itemKey(step)))
      renamed = renameValue(renamed, itemKey(step), uniqueKey(itemKey(step)), step);
    if (step.label !== undefined && step.kind !== "done") {
      const label = uniqueName(step.label, (candidate) => labels.has(candidate), " ");
      labels.add(label);
      renamed = write(renamed, { step: step.name, keys: ["label"] }, label);
    }
    if (!placesOf(flow).has(step.name)) continue;
    const others = renamed;
    const isTaken = (name: string) =>
      placesOf(flow).has(name) || placesOf(others).has(name) || linksInto(others, name).length > 0;
    renamed = renameStep(renamed, step.name, uniqueName(step.name, isTaken));
  }
  return renamed as Clip;
}

/** An exit whose target was not copied gets a new Finish, so that a rejected request does not go on. */
export function putOnLink(flow: Flow, link: Spot, clip: Clip, keepsTargets = false): Flow {
  const bodyAt = bodyOfLink(flow, link);
  if (!bodyAt) return flow;
  const onward = targetOf(flow, link);
  let changed = write(addSteps(flow, link, clip.steps), link, clip.start);
  for (const exit of clip.steps.flatMap(linksOf)) {
    const target = targetOf(clip, exit) ?? ONWARD;
    if (target === ONWARD) changed = pointAt(changed, exit, onward);
    else if (clip.steps.some((step) => step.name === target)) continue;
    else if (!keepsTargets || !same(placesOf(flow).get(target)?.bodyAt, bodyAt)) changed = finishAt(changed, exit);
  }
  return dropOrphanedFinishes(flow, changed);
}
