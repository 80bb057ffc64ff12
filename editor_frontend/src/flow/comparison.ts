// Two versions of a flow as one drawing.
import type { Json } from "../api/json";
import type { Body, Flow } from "./model";
import { bodiesOf, findStep, placesOf } from "./places";
import { readFlow, writeFlow } from "./reading";
import { mapSteps } from "./references";
import { getIn, setIn } from "./tree";

function putBack(flow: Flow, old: Body, at: (string | number)[], present: Flow): Flow {
  const removed = (old.steps ?? []).filter((step) => !findStep(present, step.name));
  const body = getIn(flow, at) as Body | undefined;
  if (!body?.steps || removed.length === 0) return flow;
  // What was moved out of a removed container is drawn where it is now.
  const emptied = (inner: Body) => inner.steps?.filter((step) => !findStep(present, step.name));
  const restored = mapSteps({ steps: removed }, (step) =>
    bodiesOf(step).reduce((changed, inner) => setIn(changed, [...inner.keys, "steps"], emptied(inner.body)), step),
  );
  return setIn(flow, [...at, "steps"], [...body.steps, ...restored.steps]);
}

/** The later version, with the steps that it removed standing beside it. */
export function withRemovedSteps(before: Json, after: Json): Json {
  const old = readFlow(before);
  const present = readFlow(after);
  let flow = putBack(present, old, [], present);
  for (const { step } of placesOf(old).values()) {
    const at = placesOf(present).get(step.name)?.at;
    for (const inner of at ? bodiesOf(step) : [])
      flow = putBack(flow, inner.body, [...(at ?? []), ...inner.keys], present);
  }
  return writeFlow(flow);
}
