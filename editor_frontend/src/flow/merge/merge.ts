// Three-way merge of an author's draft with a colleague's save.
import { pointAt, dropOrphanedFinishes } from "../links";
import { type Body, type Flow, type Spot, type Step, spotId } from "../model";
import { bodiesOf, everyStep, findStep, placesOf } from "../places";
import { shownAs } from "../questions";
import { readFlow, writeFlow } from "../reading";
import { same, setIn } from "../tree";
import { mergeOrder } from "./lists";
import { alignNames } from "./names";
import { alignRemovals } from "./removals";
import { alignExits, healLinks, reachableSteps } from "./routes";
import { type MergeContext, mergeSetting, mergeWhole } from "./settings";
import { type Resolve, type Side, type Sides, mapSides } from "./sides";

/** Both changed the same thing. A side is undefined where it removed the thing. */
export interface Collision {
  id: string;
  spot: Spot;
  mine: unknown;
  theirs: unknown;
  kept: Side;
}

export interface Merged {
  flow: Flow;
  collisions: Collision[];
  /** Steps that neither author cut out, and that no run of the merged flow would reach. */
  cutOut: Step[];
}

export type Choices = Record<string, Side>;

const TOP = "";

/** The bodies of a step, under ids that stay the same when its paths are reordered. */
function bodiesById(step: Step) {
  const bodies = bodiesOf(step);
  return bodies.map(({ body, keys }, index) => {
    const namesakes = bodies.slice(0, index).filter((earlier) => earlier.body.name === body.name);
    return { id: JSON.stringify([step.name, body.name, namesakes.length]), body, keys };
  });
}

/** Merges steps by name, wherever each side has them, so that one moved into a loop keeps the other's edits. */
function mergeSteps(context: MergeContext): Flow {
  const { flows } = context;
  const bodies = mapSides(flows, (flow) => {
    const inner = everyStep(flow).flatMap(bodiesById);
    return new Map<string, Body>([[TOP, flow], ...inner.map(({ id, body }) => [id, body] as const)]);
  });
  const namesIn = (body: Body | undefined) => body?.steps?.map((step) => step.name) ?? [];
  const homes = mapSides(
    bodies,
    (own) => new Map([...own].flatMap(([id, body]) => namesIn(body).map((name) => [name, id]))),
  );

  function mergeStep(name: string, bodyId: string): Step | undefined {
    const [oldHome, myHome, theirHome] = mapSides(homes, (own) => own.get(name));
    if (bodyId !== (myHome === undefined || myHome === oldHome ? (theirHome ?? myHome) : myHome)) return undefined;
    // A step that went with the body around it comes back with that body.
    const steps = mapSides(
      flows,
      (flow, side) => findStep(flow, name) ?? findStep(bodies[side]?.has(bodyId) ? flow : flows[0], name),
    );
    const isOneKind = new Set(steps.flatMap((step) => step?.kind ?? [])).size === 1;
    const step = (isOneKind ? mergeSetting : mergeWhole)(context, steps, { step: name, keys: [] }) as Step | undefined;
    return (
      step && bodiesById(step).reduce((filled, { id, keys }) => setIn(filled, [...keys, "steps"], mergeBody(id)), step)
    );
  }

  const mergeBody = (id: string): Step[] =>
    mergeOrder(mapSides(bodies, (own) => namesIn(own.get(id)))).flatMap((name) => mergeStep(name, id) ?? []);

  return { ...(mergeSetting(context, flows, { step: null, keys: [] }) as Flow), steps: mergeBody(TOP) };
}

function stepsCutOut(merged: Flow, [base, ...drafts]: Sides<Flow>): Step[] {
  const [reached, reachedInDrafts] = [reachableSteps(merged), drafts.map(reachableSteps)];
  const steps = new Map(drafts.flatMap((draft) => [...placesOf(draft)].map(([name, { step }]) => [name, step])));
  return [...steps.values()].filter(
    ({ name, kind }) =>
      !reached.has(name) &&
      (kind !== "done" || findStep(merged, name)) &&
      drafts.every((draft, side) =>
        findStep(draft, name)
          ? reachedInDrafts[side]?.has(name) && shownAs(draft, name) === name
          : !findStep(base, name),
      ),
  );
}

function mergeWith(original: Sides<Flow>, choices: Choices): Merged {
  const collisions = new Map<string, Collision>();
  const resolve: Resolve = (spot, mine, theirs) => {
    const id = spotId(spot);
    const kept = choices[id] ?? (mine === undefined ? "theirs" : "mine");
    if (!collisions.has(id)) collisions.set(id, { id, spot, mine, theirs, kept });
    return kept;
  };
  const flows = alignRemovals(alignNames(original, resolve), resolve);
  const context: MergeContext = { flows, resolve, relinks: [] };
  const merged = readFlow(writeFlow(mergeSteps(context)));
  const linked = context.relinks.reduce((flow, [link, target]) => pointAt(flow, link, target), merged);
  const flow = dropOrphanedFinishes(
    flows[2],
    dropOrphanedFinishes(flows[1], healLinks(alignExits(linked, flows), flows)),
  );
  return { flow, collisions: [...collisions.values()], cutOut: stepsCutOut(flow, flows) };
}

/** Where the two collide and nothing is chosen, mine is kept, unless that removes something or cuts out a step. */
export function merge(base: Flow, mine: Flow, theirs: Flow, chosen: Choices = {}): Merged {
  if (same(mine, base) || same(theirs, base))
    return { flow: same(mine, base) ? theirs : mine, collisions: [], cutOut: [] };
  let choices = chosen;
  let best = mergeWith([base, mine, theirs], choices);
  for (const { id, kept } of best.collisions) {
    if (best.cutOut.length === 0 || id in chosen) continue;
    const flipped: Choices = { ...choices, [id]: kept === "mine" ? "theirs" : "mine" };
    const other = mergeWith([base, mine, theirs], flipped);
    const isRemoval = other.collisions.some(
      (collision) => collision.id === id && collision[collision.kept] === undefined,
    );
    if (isRemoval || other.cutOut.length >= best.cutOut.length) continue;
    choices = flipped;
    best = other;
  }
  return best;
}
