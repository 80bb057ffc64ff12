// Merges the settings of the flow, or of one step. The steps inside a body are merged by the caller.
import { objectFrom } from "../../api/json";
import { CONDITION_KEYS } from "../conditions";
import { type Flow, type Spot, inside } from "../model";
import { findStep } from "../places";
import { shownAs } from "../questions";
import { type Tree, getIn, isList, isTree, same } from "../tree";
import { type Trait, identify, interleave, isReordered, itemsWithId, mergeOrder } from "./lists";
import { exitsOfInsertion, firstOldStep } from "./routes";
import { type Resolve, type Sides, mapSides } from "./sides";

export interface MergeContext {
  flows: Sides<Flow>;
  resolve: Resolve;
  /** Links of added steps that must lead elsewhere in the merged flow. */
  relinks: [link: Spot, target: string | undefined][];
}

const CONDITION = [...CONDITION_KEYS, "when"];

/**
 * Keys that only make sense together: half of each author's would be a setting that nobody wrote. They are
 * merged apart only while both authors agree on the `deciding` ones.
 */
const KEY_GROUPS = [
  { deciding: CONDITION, dependent: [] },
  { deciding: ["tool", "flowId"], dependent: ["input"] },
  { deciding: ["forMs", "until", "forSignal"], dependent: [] },
  { deciding: ["agentId", "agentFrom"], dependent: [] },
  { deciding: ["form", "optionsFrom"], dependent: ["options"] },
  { deciding: ["type", "currency"], dependent: ["options", "items", "fields", "default"] },
  { deciding: ["action"], dependent: ["maxAttempts", "backoffMs"] },
  { deciding: ["from"], dependent: ["users", "groups"] },
];

const pick = (value: unknown, keys: string[]): Tree =>
  Object.fromEntries(keys.map((key) => [key, getIn(value, [key])]));
const nameOf = (item: unknown) => getIn(item, ["name"]);
const conditionOf = (item: unknown) => pick(item, CONDITION);

/** Whether the spot lies in data whose keys and lists are the author's own, and mean nothing to the editor. */
function isData({ flows }: MergeContext, { step, keys }: Spot): boolean {
  if (keys.includes("default") || keys[0] === "over" || keys[0] === "layout") return true;
  const kind = (findStep(flows[1], step) ?? findStep(flows[2], step))?.kind;
  return step !== null && (keys[0] === "input" || (keys[0] === "output" && kind === "done"));
}

const bothChanged = ([base, mine, theirs]: Sides<unknown>) =>
  !same(mine, base) && !same(theirs, base) && !same(mine, theirs);

export function mergeWhole({ resolve }: MergeContext, sides: Sides<unknown>, spot: Spot): unknown {
  const [base, mine, theirs] = sides;
  if (bothChanged(sides)) return resolve(spot, mine, theirs) === "mine" ? mine : theirs;
  return same(mine, base) ? theirs : mine;
}

/** Steps that one author put on a link stay on it, and go on to wherever the other author now leads it. */
function mergeLink(context: MergeContext, targets: Sides<string | undefined>, spot: Spot): unknown {
  const [base, myFlow, theirFlow] = context.flows;
  const [old, mine, theirs] = targets;
  for (const [flow, head, onward] of [[theirFlow, theirs, mine] as const, [myFlow, mine, theirs] as const]) {
    const exits = exitsOfInsertion(base, flow, head, old);
    for (const exit of exits) context.relinks.push([exit, onward]);
    if (exits.length > 0) return head;
  }
  const [myEnd, theirEnd] = [findStep(myFlow, mine), findStep(theirFlow, theirs)];
  if (myEnd?.kind === "done" && same({ ...myEnd, name: theirs }, theirEnd)) return theirs;
  return mergeWhole(context, targets, spot);
}

function mergeObject(context: MergeContext, sides: Sides<Tree>, spot: Spot): Tree {
  const together = new Map<string, unknown>();
  for (const { deciding, dependent } of isData(context, spot) ? [] : KEY_GROUPS) {
    const parts = mapSides(sides, (side) => pick(side, [...deciding, ...dependent]));
    if (!bothChanged(parts) || same(pick(sides[1], deciding), pick(sides[2], deciding))) continue;
    const key = deciding.find((name) => sides.some((side) => side[name] !== undefined)) ?? "";
    for (const [name, value] of Object.entries(mergeWhole(context, parts, inside(spot, key)) as Tree))
      together.set(name, value);
  }
  const entries = [...new Set([...Object.keys(sides[2]), ...Object.keys(sides[1])])].map((key): [string, unknown] => {
    const values = mapSides(sides, (side) => getIn(side, [key]));
    return [key, together.has(key) ? together.get(key) : mergeSetting(context, values, inside(spot, key))];
  });
  return objectFrom(entries.filter(([, value]) => value !== undefined));
}

function mergeCases(context: MergeContext, lists: Sides<unknown[]>, spot: Spot): unknown[] {
  const { flows, resolve } = context;
  const destination = (item: unknown, side: number) =>
    firstOldStep(flows[0], flows[side] as Flow, getIn(item, ["next"]) as string | undefined) ?? null;
  const areAnswers = flows.every((flow) => shownAs(flow, spot.step ?? "") !== spot.step);
  const valueOf = (item: unknown) => getIn(item, ["value"]);
  const traits: Trait[] = [
    (item, _, side) => [conditionOf(item), destination(item, side)],
    conditionOf,
    (item) => getIn(item, ["label"]),
    (item, _, side) => [getIn(item, ["path"]) ?? getIn(item, ["any", 0, "path"]), destination(item, side)],
    (item, index, side) => [index, destination(item, side)],
  ];
  const ids = areAnswers ? identify(lists, [valueOf], valueOf) : identify(lists, traits, conditionOf);

  let order = mergeOrder(ids);
  // The first case that holds wins, so the order is part of the rule.
  if (!areAnswers && isReordered(ids[0], ids[1]) && isReordered(ids[0], ids[2]) && isReordered(ids[1], ids[2]))
    if (resolve(spot, lists[1], lists[2]) === "theirs") order = interleave(ids[2], ids[1]);
  return order.map((id) => {
    const cases = itemsWithId(lists, ids, id);
    if (areAnswers) {
      // An answer's condition is derived from its question, so only where it leads can be in dispute.
      const exits = mapSides(cases, (item) => item && { ...item, path: undefined });
      return mergeSetting(context, exits, inside(spot, id));
    }
    const [old, mine, theirs] = mapSides(cases, (item, side) => [conditionOf(item), destination(item, side)]);
    const changed = (draft: unknown[], part: number) => !same(draft[part], old[part]);
    const isCrossed = (changed(mine, 0) && changed(theirs, 1)) || (changed(mine, 1) && changed(theirs, 0));
    return (isCrossed && cases[0] ? mergeWhole : mergeSetting)(context, cases, inside(spot, id));
  });
}

function mergeList(context: MergeContext, lists: Sides<unknown[]>, spot: Spot): unknown[] {
  if (isData(context, spot)) {
    // Nothing tells such items apart but their place, and an item is never pieced together from two.
    const ids = identify(lists, [(_, index) => index], (item) => item);
    if (isReordered(ids[0], ids[1]) || isReordered(ids[0], ids[2]))
      return mergeWhole(context, lists, spot) as unknown[];
    return mergeOrder(ids).map((id) => mergeWhole(context, itemsWithId(lists, ids, id), inside(spot, id)));
  }
  if (spot.keys.at(-1) === "cases") return mergeCases(context, lists, spot);
  const ids = identify(lists, [nameOf], (item) => nameOf(item) ?? item);
  return mergeOrder(ids).map((id) => mergeSetting(context, itemsWithId(lists, ids, id), inside(spot, id)));
}

export function mergeSetting(context: MergeContext, sides: Sides<unknown>, spot: Spot): unknown {
  if (!bothChanged(sides)) return mergeWhole(context, sides, spot);
  const [base = {}, mine, theirs] = sides;
  const key = isData(context, spot) ? undefined : spot.keys.at(-1);
  if (key === "steps") return [];
  if (key === "next" || key === "otherwise" || key === "start")
    return mergeLink(context, sides as Sides<string | undefined>, spot);
  if (isTree(base) && isTree(mine) && isTree(theirs)) return mergeObject(context, [base, mine, theirs], spot);
  const lists = mapSides(sides, (side) => side ?? []);
  if (!lists.every(isList)) return mergeWhole(context, sides, spot);
  const merged = mergeList(context, lists as Sides<unknown[]>, spot).filter((item) => item !== undefined);
  // An empty list can mean “anyone” or “no limit”, which neither author chose.
  return merged.length > 0 ? merged : mergeWhole(context, sides, spot);
}
