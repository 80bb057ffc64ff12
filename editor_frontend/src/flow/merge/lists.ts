// A flow stores no ids for its cases, answers or fields, so their identity is worked out from what they hold.
import { same } from "../tree";
import { type Sides, mapSides } from "./sides";

/** Something that an edit may leave unchanged in an item, or undefined. `side` is an index into `Sides`. */
export type Trait = (item: unknown, index: number, side: number) => unknown;

/** For each item of one side, the index of the base item that it came from. Earlier traits count for more. */
export function matchItems(base: unknown[], items: unknown[], side: number, traits: Trait[]): (number | undefined)[] {
  const unmatched = new Set(base.keys());
  const origins = items.map((item) => {
    const origin = [...unmatched].find((index) => same(base[index], item));
    if (origin !== undefined) unmatched.delete(origin);
    return origin;
  });
  for (const trait of traits) {
    const values = items.map((item, index) => (origins[index] === undefined ? trait(item, index, side) : undefined));
    for (const [index, value] of values.entries()) {
      if (value === undefined || values.filter((other) => same(other, value)).length > 1) continue;
      const [origin, ...others] = [...unmatched].filter((old) => same(trait(base[old], old, 0), value));
      if (origin === undefined || others.length > 0) continue;
      origins[index] = origin;
      unmatched.delete(origin);
    }
  }
  return origins;
}

/** An id for each item of each side. What both authors added shares an id if `addedAs` gives the same for both. */
export function identify(
  lists: Sides<unknown[]>,
  traits: Trait[],
  addedAs: (item: unknown) => unknown,
): Sides<number[]> {
  const [base, mine, theirs] = lists;
  const myIds = matchItems(base, mine, 1, traits).map((origin, index) => origin ?? base.length + index);
  const myAdditions = new Map([...myIds.entries()].filter(([, id]) => id >= base.length));
  const theirIds = matchItems(base, theirs, 2, traits).map((origin, index) => {
    if (origin !== undefined) return origin;
    const twin = [...myAdditions].find(([at]) => same(addedAs(mine[at]), addedAs(theirs[index])));
    if (twin) myAdditions.delete(twin[0]);
    return twin?.[1] ?? base.length + mine.length + index;
  });
  return [[...base.keys()], myIds, theirIds];
}

/** Whether the ids that both lists have come in a different order. */
export function isReordered<T>(before: T[], after: T[]): boolean {
  const [old, present] = [new Set(before), new Set(after)];
  return !same(
    before.filter((id) => present.has(id)),
    after.filter((id) => old.has(id)),
  );
}

/** The ids of both lists, in the first one's order. Each of the others follows all that came before it in its own. */
export function interleave<T>(leading: T[], other: T[]): T[] {
  const positions = new Map(leading.map((id, index) => [id, index]));
  const following = new Map<number, T[]>();
  let last = -1;
  for (const id of other) {
    const position = positions.get(id);
    if (position === undefined) following.set(last, [...(following.get(last) ?? []), id]);
    else last = Math.max(last, position);
  }
  return [...(following.get(-1) ?? []), ...leading.flatMap((id, index) => [id, ...(following.get(index) ?? [])])];
}

export const mergeOrder = <T>([base, mine, theirs]: Sides<T[]>): T[] =>
  isReordered(base, mine) ? interleave(mine, theirs) : interleave(theirs, mine);

export const itemsWithId = (lists: Sides<unknown[]>, ids: Sides<number[]>, id: number): Sides<unknown> =>
  mapSides(ids, (own, side) => lists[side]?.[own.indexOf(id)]);
