// Before merging, one name is made to mean one thing on all three sides.
import { linksInto, targetOf } from "../links";
import { type Flow, type Key, type Spot, inside } from "../model";
import { keysInUse, keysSet, keysWritten, uniqueKey, uniqueName, uniqueStepName } from "../names";
import { everyStep, findStep, read } from "../places";
import { routerOf, successor } from "../questions";
import { rename, renameStep, renameValue } from "../renaming";
import { getIn, isList, isTree, same } from "../tree";
import { type Trait, matchItems } from "./lists";
import { contentOf } from "./removals";
import { firstOldStep } from "./routes";
import { type Resolve, type Sides, mapSides } from "./sides";

const nameOf = (item: unknown) => (isTree(item) ? item.name : item);
const unnamed = (item: unknown) => (isTree(item) ? { ...item, name: undefined } : undefined);

/** The name that a thing ends up with. A side is undefined where it removed the thing. */
function agreedName([base, mine = base, theirs = base]: Sides<unknown>, spot: Spot, resolve: Resolve): unknown {
  if (mine === base || mine === theirs) return theirs;
  return theirs === base || resolve(spot, mine, theirs) === "mine" ? mine : theirs;
}

function alignStepNames(sides: Sides<Flow>, resolve: Resolve): Sides<Flow> {
  const [base] = sides;
  return everyStep(base).reduce((aligned, step) => {
    const names = mapSides(sides, (flow) => {
      if (findStep(flow, step.name)) return step.name;
      const [link] = linksInto(base, step.name);
      const heir = link && findStep(flow, targetOf(flow, link));
      return heir && !findStep(base, heir.name) && same(unnamed(heir), unnamed(step)) ? heir.name : undefined;
    });
    const to = String(agreedName(names, { step: step.name, keys: ["name"] }, resolve));
    if (aligned.some((flow, side) => names[side] !== to && findStep(flow, to))) return aligned;
    return mapSides(aligned, (flow, side) => {
      const from = names[side];
      return from === undefined || from === to ? flow : renameStep(flow, from, to);
    });
  }, sides);
}

function alignValueNames(sides: Sides<Flow>, resolve: Resolve): Sides<Flow> {
  const spots = everyStep(sides[0]).flatMap(({ name }) =>
    [["assignTo"], ["detailsTo"], ["onFailure", "assignTo"], ["as"]].map((keys) => ({ step: name, keys })),
  );
  return spots.reduce((aligned, spot) => {
    const names = mapSides(aligned, (flow) => read(flow, spot));
    const [from] = names;
    // A side that still sets the old name elsewhere has not renamed it: it sends this result to another value.
    const isRedirected = aligned.some((flow, side) => names[side] !== from && keysSet(flow).has(String(from)));
    if (from === undefined || isRedirected) return aligned;
    const to = String(agreedName(names, spot, resolve));
    return mapSides(aligned, (flow, side) => (names[side] === undefined ? flow : rename(flow, spot, to)));
  }, sides);
}

/** What shows that an item with a new name is an old one. An answer is known by where it leads. */
function traitsOfNamed(sides: Sides<Flow>, { step, keys }: Spot): Trait[] {
  const exitOf: Trait = (answer, _, side) => {
    const flow = sides[side] as Flow;
    const question = findStep(flow, step);
    const router = question && keys.length === 1 ? routerOf(flow, question) : undefined;
    return firstOldStep(sides[0], flow, router?.cases?.find(({ value }) => value === answer)?.next);
  };
  if (keys.at(-1) === "options") return [exitOf];
  return [
    nameOf,
    (item) => getIn(item, ["label"]),
    (item, _, side) => firstOldStep(sides[0], sides[side] as Flow, getIn(item, ["start"]) as string | undefined),
    (item, index) => [unnamed(item), index],
  ];
}

/** Aligns the names in a list of fields, answers or paths, and in the lists inside it. `spots` are its place on each side. */
function alignList(sides: Sides<Flow>, spots: Sides<Spot>, resolve: Resolve): Sides<Flow> {
  const lists = mapSides(sides, (flow, side) => {
    const list = read(flow, spots[side] as Spot);
    return isList(list) ? list : [];
  });
  if (same(lists[0], lists[1]) && same(lists[0], lists[2])) return sides;
  const origins = mapSides(lists, (list, side) => matchItems(lists[0], list, side, traitsOfNamed(sides, spots[0])));
  const nameSpot = (side: number, index: number) =>
    inside(spots[side] as Spot, index, ...(isTree(lists[side]?.[index]) ? ["name"] : []));
  let aligned = sides;

  for (const [index, item] of lists[1].entries()) {
    if (origins[1][index] !== undefined || !isTree(item)) continue;
    const twin = lists[2].find((other) => nameOf(other) === item.name);
    const isOneField = twin === undefined || (!item.steps && same(item.label, getIn(twin, ["label"])));
    if (isOneField || lists[0].some((old) => nameOf(old) === item.name)) continue;
    const taken = new Set([...lists.flat().map(nameOf), ...keysInUse(aligned[1]), ...keysInUse(aligned[2])]);
    const name = uniqueName(String(item.name), (wanted) => taken.has(wanted), item.steps ? " " : "");
    aligned = [aligned[0], rename(aligned[1], nameSpot(1, index), name), aligned[2]];
  }
  for (const origin of lists[0].keys()) {
    const at = mapSides(origins, (own) => own.indexOf(origin));
    const names = mapSides(at, (index, side) => nameOf(lists[side]?.[index]));
    const to = agreedName(names, nameSpot(0, origin), resolve);
    if (typeof to === "string")
      aligned = mapSides(aligned, (flow, side) =>
        names[side] === undefined ? flow : rename(flow, nameSpot(side, at[side] as number), to),
      );
    const items = mapSides(spots, (spot, side) => inside(spot, at[side] as number));
    if (isTree(lists[0][origin])) aligned = alignParts(aligned, items, resolve);
  }
  return aligned;
}

function alignParts(sides: Sides<Flow>, holders: Sides<Spot>, resolve: Resolve): Sides<Flow> {
  const at = (key: Key) => mapSides(holders, (holder) => inside(holder, key));
  const aligned = ["options", "fields"].reduce((all, key) => alignList(all, at(key), resolve), sides);
  return read(sides[0], at("items")[0]) ? alignParts(aligned, at("items"), resolve) : aligned;
}

function alignListNames(sides: Sides<Flow>, resolve: Resolve): Sides<Flow> {
  const everywhere = (step: string | null, ...keys: Key[]) => mapSides(sides, () => ({ step, keys }));
  let aligned = alignList(sides, everywhere(null, "input"), resolve);
  for (const { name, kind } of everyStep(sides[0])) {
    if (kind === "checkpoint") aligned = alignParts(aligned, everywhere(name), resolve);
    if (kind === "agent") aligned = alignList(aligned, everywhere(name, "output"), resolve);
    if (kind === "parallel") aligned = alignList(aligned, everywhere(name, "branches"), resolve);
  }
  return aligned;
}

/** A new step may take the name of one just deleted. The other author's edits to the old one must not land on it. */
function separateReplacements(sides: Sides<Flow>): Sides<Flow> {
  const [base] = sides;
  return everyStep(base).reduce(
    (separated, { name, kind, label }) =>
      mapSides(separated, (flow, side) => {
        const step = findStep(flow, name);
        const other = [undefined, sides[2], sides[1]][side];
        if (!step || !other || kind === "done" || same(contentOf(other, name), contentOf(base, name))) return flow;
        const isElsewhere = firstOldStep(base, flow, successor(flow, name)) !== successor(base, name);
        if (step.kind === kind && (step.label === label || !isElsewhere)) return flow;
        return renameStep(flow, name, uniqueStepName(separated, name));
      }),
    sides,
  );
}

/** Two people who each add a step get the same names for it and for its result, so mine are changed. */
function separateAdditions([base, mine, theirs]: Sides<Flow>): Sides<Flow> {
  const added = everyStep(mine).filter((step) => !findStep(base, step.name));
  const isShared = (name: string) =>
    same(findStep(mine, name), findStep(theirs, name)) && same(linksInto(mine, name), linksInto(theirs, name));
  if (added.every(({ name }) => isShared(name))) return [base, mine, theirs];
  let flow = mine;
  for (const key of new Set(added.flatMap(keysWritten))) {
    if (keysSet(base).has(key) || !keysSet(theirs).has(key)) continue;
    flow = renameValue(flow, key, uniqueKey([flow, theirs], key));
  }
  for (const { name } of added.filter((step) => findStep(theirs, step.name))) {
    flow = renameStep(flow, name, uniqueStepName([base, flow, theirs], name));
  }
  return [base, flow, theirs];
}

/** Gives all sides the new name of what one side renamed, so that what the other side added follows it. */
export const alignNames = (sides: Sides<Flow>, resolve: Resolve): Sides<Flow> =>
  alignListNames(
    alignValueNames(separateAdditions(separateReplacements(alignStepNames(sides, resolve))), resolve),
    resolve,
  );
