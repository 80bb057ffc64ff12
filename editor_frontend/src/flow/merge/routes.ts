// What a merge does about links.
import { FLOW_START, bodyOfLink, everyLink, linksOf, mayBeOpen, pointAt, startLinksOf, targetOf } from "../links";
import type { Flow, Spot } from "../model";
import { statePath } from "../paths";
import { everyStep, findStep, placesOf, write } from "../places";
import { answerKeys, answersOf, mainLink, routerOf, successor } from "../questions";
import { same } from "../tree";
import type { Sides } from "./sides";

/** Where a link leads once the steps that were put on it since `base` are passed. */
export function firstOldStep(base: Flow, flow: Flow, target: string | undefined): string | undefined {
  const passed = new Set<string>();
  let name = target;
  for (; name !== undefined && !findStep(base, name); name = successor(flow, name)) {
    if (passed.has(name)) return undefined;
    passed.add(name);
  }
  return name;
}

/** The links by which the steps added since `base`, from `head` on, go on to `onward`. */
export function exitsOfInsertion(base: Flow, flow: Flow, head: string | undefined, onward: string | undefined): Spot[] {
  const names = new Set([head]);
  const exits: Spot[] = [];
  for (const name of names) {
    const step = findStep(base, name) ? undefined : findStep(flow, name);
    const main = step && mainLink(flow, step);
    for (const exit of step ? [...linksOf(step), ...(main && mayBeOpen(main) ? [main] : [])] : []) {
      if (targetOf(flow, exit) === onward) exits.push(exit);
      else names.add(targetOf(flow, exit));
    }
  }
  return exits;
}

/** A link to a step that the other side deleted, or moved into another body, goes on to what followed that step. */
export function healLinks(merged: Flow, sides: Sides<Flow>): Flow {
  return everyLink(merged).reduce((flow, link) => {
    const fits = (name = "") => same(placesOf(flow).get(name)?.bodyAt, bodyOfLink(flow, link));
    const passed = new Set<string>();
    let target = targetOf(flow, link);
    if (fits(target)) return flow;
    while (target !== undefined && !fits(target) && !passed.has(target)) {
      const name: string = target;
      passed.add(name);
      target = successor(sides.find((side) => findStep(side, name)) ?? flow, name);
    }
    return pointAt(flow, link, fits(target) ? target : undefined);
  }, merged);
}

/** Gives each question one exit for each of its merged answers. An answer whose exit was kept stays too. */
export function alignExits(merged: Flow, [, ...drafts]: Sides<Flow>): Flow {
  return everyStep(merged).reduce((flow, step) => {
    const routers = drafts.flatMap((draft) => {
      const question = findStep(draft, step.name);
      return question && answersOf(question).length > 0 ? [routerOf(draft, question)] : [];
    });
    const router = findStep(flow, step.next);
    if (!router || routers.length === 0 || routers.some((own) => own?.name !== router.name)) return flow;
    const exits = [router, ...routers].flatMap((own) => own?.cases ?? []);
    const kept = router.cases?.map(({ value }) => value).filter((value) => typeof value === "string") ?? [];
    const options = step.options && [...new Set([...step.options, ...kept])];
    const path = statePath(...(answerKeys(step) ?? []));
    const cases = answersOf({ ...step, options }).flatMap((answer) => {
      const exit = exits.find(({ value }) => value === answer);
      return exit ? [{ ...exit, path }] : [];
    });
    if (cases.length === 0) return flow;
    const answered = write(flow, { step: step.name, keys: ["options"] }, options);
    return write(answered, { step: router.name, keys: ["cases"] }, cases);
  }, merged);
}

export function reachableSteps(flow: Flow): Set<string | undefined> {
  const names = new Set([targetOf(flow, FLOW_START)]);
  for (const name of names) {
    const step = findStep(flow, name);
    for (const link of step ? [...startLinksOf(step), ...linksOf(step)] : []) names.add(targetOf(flow, link));
  }
  return names;
}
