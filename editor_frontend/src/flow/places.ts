// Where each step is in its flow.
import type { Body, Flow, Key, Spot, Step } from "./model";
import { weakMemoize } from "./memoize";
import { getIn, setIn } from "./tree";

export interface Place {
  step: Step;
  at: Key[];
  body: Body;
  bodyAt: Key[];
  /** The loops, maps and parallels around the step, outermost first. */
  owners: Step[];
}

export function bodiesOf(step: Step): { body: Body; keys: Key[] }[] {
  if (step.kind === "loop" || step.kind === "map") return [{ body: step, keys: [] }];
  if (step.kind !== "parallel") return [];
  return (step.branches ?? []).map((body, index) => ({ body, keys: ["branches", index] }));
}

export const placesOf = weakMemoize((flow: Body): ReadonlyMap<string, Place> => {
  const places = new Map<string, Place>();
  const enter = (body: Body, bodyAt: Key[], owners: Step[]) => {
    body.steps?.forEach((step, index) => {
      const at = [...bodyAt, "steps", index];
      places.set(step.name, { step, at, body, bodyAt, owners });
      for (const inner of bodiesOf(step)) enter(inner.body, [...at, ...inner.keys], [...owners, step]);
    });
  };
  enter(flow, [], []);
  return places;
});

export const everyStep = (flow: Body): Step[] => [...placesOf(flow).values()].map((place) => place.step);

export const findStep = (flow: Body, name: string | null | undefined): Step | undefined =>
  typeof name === "string" ? placesOf(flow).get(name)?.step : undefined;

export const ownersOf = (flow: Flow, name: string | null): Step[] =>
  name === null ? [] : (placesOf(flow).get(name)?.owners ?? []);

export function keysTo(flow: Body, spot: Spot): Key[] | undefined {
  const at = spot.step === null ? [] : placesOf(flow).get(spot.step)?.at;
  return at && [...at, ...spot.keys];
}

export function read(flow: Body, spot: Spot): unknown {
  return getIn(spot.step === null ? flow : findStep(flow, spot.step), spot.keys);
}

export function write<T extends Body>(flow: T, spot: Spot, value: unknown): T {
  const keys = keysTo(flow, spot);
  return keys ? setIn(flow, keys, value) : flow;
}

/** The spot that a JSON Pointer into the flow names. */
export function spotAt(flow: Flow, pointer: string): Spot {
  const keys = pointer
    .split("/")
    .slice(1)
    .map((key) => key.replaceAll("~1", "/").replaceAll("~0", "~"));
  let spot: Spot = { step: null, keys };
  let holder: unknown = flow;
  for (;;) {
    const depth = spot.keys[0] === "branches" ? 4 : 2;
    const step =
      spot.keys[depth - 2] === "steps" && spot.keys.length >= depth && getIn(holder, spot.keys.slice(0, depth));
    if (!step) return spot;
    spot = { step: (step as Step).name, keys: spot.keys.slice(depth) };
    holder = step;
  }
}
