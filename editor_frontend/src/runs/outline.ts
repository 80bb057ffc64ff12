/** What a flow's definition tells the pages about its steps and values. */
import { fieldAt, setShape, titleIn, valueLabel } from "../flow/labels";
import type { Field, Flow } from "../flow/model";
import { statePath } from "../flow/paths";
import { findStep } from "../flow/places";
import { shownAs } from "../flow/questions";
import type { Tools } from "../flow/schemas";
import { humanize } from "../flow/format";
import type { Shape } from "../flow/shape";
import { chainOf, type Frame } from "./fold";

export function stepLabel(flow: Flow | undefined, name: string | null | undefined): string {
  const step = flow && name != null ? findStep(flow, shownAs(flow, name)) : undefined;
  return flow && step ? titleIn(flow, step) : humanize(name ?? "A step");
}

/** The branch that only routes a person's answer is drawn as part of the question, and is never named. */
export const isHidden = (flow: Flow | undefined, name: string | null | undefined) =>
  !!flow && name != null && shownAs(flow, name) !== name;

export function shapeOf(field: Field | undefined): Shape | undefined {
  if (!field) return undefined;
  const fields = field.fields?.map((inner) => ({ ...shapeOf(inner), name: inner.name ?? "", label: inner.label }));
  return { type: field.type, currency: field.currency, items: shapeOf(field.items), fields };
}

export function stateShape(flow: Flow, frame: Frame, tools: Tools): Shape {
  const owners = chainOf(frame).flatMap((ancestor) => findStep(flow, ancestor.owner?.step) ?? []);
  const fields = [...frame.state.keys()].map((name) => ({
    ...(shapeOf(fieldAt(flow, statePath(name), owners)) ?? setShape(flow, statePath(name), owners, tools)),
    name,
    label: valueLabel(flow, statePath(name), owners, tools),
  }));
  return { fields };
}
