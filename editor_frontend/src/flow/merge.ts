// Three-way merge of an author's draft with a colleague's save.
import { objectFrom } from "../api/json";
import { copySteps, putOnLink } from "./clips";
import { conditionKeys } from "./conditions";
import { bodyOfLink, everyLink, linksInto, linksOf, mayBeOpen, nextOf, pointAt, sweep, targetOf } from "./links";
import { type Field, type Flow, type Spot, inside, spotId } from "./model";
import { fresh, keysInUse, keysSet, keysWritten } from "./names";
import { everyStep, findStep, placesOf, write } from "./places";
import { mainLink } from "./questions";
import { readFlow, writeFlow } from "./reading";
import { removeSteps } from "./removal";
import { renameStep, renameValue } from "./renaming";
import { type Tree, getIn, isList, isTree, same } from "./tree";

/** Both changed the same thing. A side is undefined where it removed the thing. */
export interface Collision {
  id: string;
  spot: Spot;
  mine: unknown;
  theirs: unknown;
}

type Sides<T> = [base: T, mine: T, theirs: T];

/** Two people who each add a step get the same names for it and for its result. */
function keptApart([base, mine, theirs]: Sides<Flow>): Flow {
  const added = everyStep(mine).filter((step) => !findStep(base, step.name));
  if (added.every((step) => same(step, findStep(theirs, step.name)))) return mine;
  let flow = mine;
  for (const key of new Set(added.flatMap(keysWritten))) {
    if (keysSet(base).has(key) || !keysSet(theirs).has(key)) continue;
    const used = new Set([...keysInUse(flow), ...keysInUse(theirs)]);
    flow = renameValue(
      flow,
      key,
      fresh(key, (one) => used.has(one)),
    );
  }
  for (const { name } of added.filter((step) => findStep(theirs, step.name))) {
    const others = [base, flow, theirs];
    flow = renameStep(
      flow,
      name,
      fresh(name, (one) => others.some((other) => placesOf(other).has(one))),
    );
  }
  return flow;
}

/** Gives all three sides a value's new name, where one side renamed it, so that the other's new readers follow. */
function withRenamings(sides: Sides<Flow>): Sides<Flow> {
  const [base, ...drafts] = sides;
  const unnamed = (field: Field | undefined) => field && { ...field, name: "" };
  const renamings = drafts.flatMap((draft) =>
    [
      ...everyStep(base).map((step) => [step.assignTo, findStep(draft, step.name)?.assignTo]),
      ...(base.input ?? []).map((field, index) => [
        field.name,
        same(unnamed(field), unnamed(draft.input?.[index])) ? draft.input?.[index]?.name : undefined,
      ]),
    ].filter(([from = "", to]) => from !== to && !keysSet(draft).has(from)),
  );
  return renamings.reduce((all, [from, to]) => {
    const isFree = (flow: Flow) => to !== undefined && !keysSet(flow).has(to);
    if (from === undefined || to === undefined || all.filter(isFree).length !== 2 || !isFree(all[0])) return all;
    return all.map((flow) => (isFree(flow) ? renameValue(flow, from, to) : flow)) as Sides<Flow>;
  }, sides);
}

/** Keeping a step that the other side deleted keeps its exits and its place too. */
function withKept(base: Flow, deleter: Flow, name: string): Flow {
  const clip = copySteps(base, [name]);
  const into = linksInto(base, name).filter(
    (link) => targetOf(deleter, link) === targetOf(removeSteps(base, [name]), link),
  );
  const [first, ...others] = into;
  if (!clip || !first || everyStep(clip).some((one) => findStep(deleter, one.name))) return deleter;
  return others.reduce((flow, link) => write(flow, link, name), putOnLink(deleter, first, clip, true));
}

/** Where both put new steps on one link, theirs come first and lead on to mine. */
function chained([base, mine, theirs]: Sides<Flow>): Sides<Flow> {
  const isNew = (name: string | undefined): name is string => name !== undefined && !findStep(base, name);
  let [myFlow, theirFlow] = [mine, theirs];
  const openEnds = everyStep(base)
    .filter((step) => step.next === undefined)
    .map((step) => nextOf(step.name));
  for (const link of [...everyLink(base), ...openEnds]) {
    const [old, my, their] = [base, mine, theirs].map((flow) => targetOf(flow, link));
    if (!isNew(my) || !isNew(their) || my === their) continue;
    const names = new Set([their]);
    const ends: Spot[] = [];
    for (const name of names) {
      const step = findStep(theirs, name);
      const main = step && mainLink(theirs, step);
      for (const exit of step ? [...linksOf(step), ...(main && mayBeOpen(main) ? [main] : [])] : []) {
        const target = targetOf(theirs, exit);
        if (target === old) ends.push(exit);
        else if (isNew(target)) names.add(target);
      }
    }
    if (ends.length === 0) continue;
    theirFlow = ends.reduce((flow, end) => write(flow, end, my), theirFlow);
    myFlow = write(myFlow, link, their);
  }
  return [base, myFlow, theirFlow];
}

/** A link to a step that the other side deleted, or moved into another body, goes on to what followed that step. */
function healed(merged: Flow, sides: Sides<Flow>): Flow {
  return everyLink(merged).reduce((flow, link) => {
    const seen = new Set<string>();
    let target = targetOf(flow, link);
    const fits = (name: string | undefined) =>
      placesOf(flow)
        .get(name ?? "")
        ?.bodyAt.join() === bodyOfLink(flow, link)?.join();
    if (fits(target)) return flow;
    while (target !== undefined && !fits(target) && !seen.has(target)) {
      seen.add(target);
      const name: string = target;
      const side = sides.find((one) => findStep(one, name));
      const step = side && findStep(side, name);
      const onward: Spot | undefined = step && mainLink(side, step);
      target = side && onward && targetOf(side, onward);
    }
    return pointAt(flow, link, fits(target) ? target : undefined);
  }, merged);
}

const nameOf = (item: unknown) => getIn(item, ["name"]);
const FREE_FORM = ["input", "output", "default", "over"];

function mergeOnce(
  base: Flow,
  mine: Flow,
  theirs: Flow,
  takeTheirs: string[] = [],
): { flow: Flow; collisions: Collision[] } {
  const collisions: Collision[] = [];

  function whole([old, my, their]: Sides<unknown>, spot: Spot): unknown {
    if (same(my, old) || same(my, their)) return their;
    if (same(their, old)) return my;
    collisions.push({ id: spotId(spot), spot, mine: my, theirs: their });
    return takeTheirs.includes(spotId(spot)) ? their : my;
  }

  function byName(sides: Sides<unknown[]>, spot: Spot): unknown[] {
    const [old, my, their] = sides.map((list) => list.map(nameOf)) as Sides<unknown[]>;
    const keptOrder = same(
      my.filter((name) => old.includes(name)),
      old.filter((name) => my.includes(name)),
    );
    const [names, others] = keptOrder ? [[...their], my] : [[...my], their];
    others.forEach((name, index) => {
      if (!names.includes(name)) names.splice(names.indexOf(others[index - 1]) + 1, 0, name);
    });
    const holdsSteps = spot.keys.at(-1) === "steps";
    return names
      .map((name) => {
        const items = sides.map((list) => list.find((item) => nameOf(item) === name)) as Sides<unknown>;
        return part(items, holdsSteps ? { step: String(name), keys: [] } : inside(spot, String(name)));
      })
      .filter((item) => item !== undefined);
  }

  function byKey(sides: Sides<Tree>, spot: Spot): Tree {
    // Half of one condition and half of another would be a rule that nobody wrote.
    const isCondition =
      !FREE_FORM.includes(String(spot.keys[0])) &&
      sides.some((side) => "operator" in side || "all" in side || "any" in side);
    const condition = isCondition ? (whole(sides.map(conditionKeys) as Sides<unknown>, spot) as Tree) : {};
    const entries = [...new Set([...Object.keys(sides[2]), ...Object.keys(sides[1])])].map((key): [string, unknown] => [
      key,
      Object.hasOwn(condition, key)
        ? condition[key]
        : part(sides.map((side) => getIn(side, [key])) as Sides<unknown>, inside(spot, key)),
    ]);
    return objectFrom(entries.filter(([, value]) => value !== undefined));
  }

  function part(sides: Sides<unknown>, spot: Spot): unknown {
    const [old, my, their] = sides;
    if (same(my, old) || same(their, old) || same(my, their)) return whole(sides, spot);
    if (sides.every(isTree)) return byKey(sides as Sides<Tree>, spot);
    if (!isList(old) || !isList(my) || !isList(their)) return whole(sides, spot);
    const isNamed = (list: unknown[]) =>
      list.every((item) => typeof nameOf(item) === "string") && new Set(list.map(nameOf)).size === list.length;
    if ([old, my, their].every(isNamed)) return byName([old, my, their], spot);
    if (my.length !== old.length || their.length !== old.length || !old.every(isTree)) return whole(sides, spot);
    return old.map((item, index) => part([item, my[index], their[index]], inside(spot, index)));
  }

  const apart = keptApart([base, mine, theirs]);
  const sides = chained(withRenamings([base, apart, theirs]));
  const merged = readFlow(writeFlow(part(sides, { step: null, keys: [] }) as Flow));
  return { flow: sweep(theirs, sweep(apart, healed(merged, sides))), collisions };
}

/** Where the two collide, mine is kept, unless the collision's id is in `takeTheirs`. */
export function merge(base: Flow, mine: Flow, theirs: Flow, takeTheirs: string[] = []) {
  const { collisions } = mergeOnce(base, mine, theirs, takeTheirs);
  let [myFlow, theirFlow] = [mine, theirs];
  for (const { id, spot, ...sides } of collisions) {
    if (spot.step === null || spot.keys.length > 0) continue;
    if (takeTheirs.includes(id) && sides.mine === undefined) myFlow = withKept(base, myFlow, spot.step);
    if (!takeTheirs.includes(id) && sides.theirs === undefined) theirFlow = withKept(base, theirFlow, spot.step);
  }
  return { flow: mergeOnce(base, myFlow, theirFlow, takeTheirs).flow, collisions };
}
