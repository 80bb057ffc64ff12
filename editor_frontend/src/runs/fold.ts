/** What a run's events add up to. Pure, and linear in their number, so the slider simply folds again. */
import { isObject, type Json, type JsonObject } from "../api/json";
import type { RunEvent } from "../api/schema";

/** One visit to a step, with all its attempts. */
export interface Visit {
  step: string;
  frame: Frame;
  status: "open" | "completed" | "skipped" | "failed" | "stopped";
  events: RunEvent[];
  inner: Frame[];
}

/** One pass through a flow or a body. */
export interface Frame {
  id: number;
  /** The step that holds it. The top flow has none. */
  owner?: Visit;
  opening?: RunEvent;
  closing?: RunEvent;
  state: Map<string, Json>;
  visits: Visit[];
}

export interface Fold {
  top: Frame;
  frames: Map<number, Frame>;
}

const TOP = 0;

function write(frame: Frame, values: Json | undefined): void {
  if (isObject(values)) for (const [key, value] of Object.entries(values)) frame.state.set(key, value);
}

function openVisit(frame: Frame, step: string): Visit {
  const last = frame.visits.at(-1);
  if (last?.step === step && last.status === "open") return last;
  const visit: Visit = { step, frame, status: "open", events: [], inner: [] };
  frame.visits.push(visit);
  return visit;
}

function addToVisit(frame: Frame, event: RunEvent, status: Visit["status"]): void {
  if (event.step == null) return;
  const visit = openVisit(frame, event.step);
  visit.events.push(event);
  visit.status = status;
}

/** For an event about a step that may have ended already, such as a late reply. */
function addToLastVisit(frame: Frame, event: RunEvent): void {
  if (event.step != null) frame.visits.findLast((visit) => visit.step === event.step)?.events.push(event);
}

function startFrame({ top, frames }: Fold, event: RunEvent): void {
  const parent = frames.get(event.parent ?? TOP) ?? top;
  const owner = openVisit(parent, event.step ?? "");
  // A loop's pass works on the state around it, a called flow on its input, and the others on a copy.
  const state = event.kind === "pass" ? parent.state : new Map(event.kind === "subflow" ? [] : parent.state);
  const frame: Frame = { id: event.frame ?? TOP, owner, opening: event, state, visits: [] };
  write(frame, event.values);
  owner.inner.push(frame);
  frames.set(frame.id, frame);
}

/** When the enclosing step is tried again, its frame resumes at the step that failed. */
function resume(frame: Frame): void {
  frame.closing = undefined;
  const last = frame.visits.at(-1);
  if (last?.status === "failed" || last?.status === "stopped") last.status = "open";
}

function end(frame: Frame, event: RunEvent): void {
  frame.closing = event;
  const last = frame.visits.at(-1);
  if (last?.status === "open") last.status = "stopped";
}

function apply(fold: Fold, frame: Frame, event: RunEvent): void {
  switch (event.type) {
    case "run-started":
      frame.opening = event;
      return write(frame, event.input);
    case "frame-resumed":
      return resume(frame);
    case "assigned":
      return write(frame, event.values);
    case "step-started":
    case "notice":
      return addToVisit(frame, event, "open");
    case "step-completed":
      if (event.assignTo != null) frame.state.set(event.assignTo, event.result ?? null);
      return addToVisit(frame, event, "completed");
    case "step-skipped":
      return addToVisit(frame, event, "skipped");
    case "step-failed":
      return addToVisit(frame, event, event.action === "retry" ? "open" : "failed");
    case "step-stopped":
      return addToVisit(frame, event, "stopped");
    case "frame-ended":
      return end(frame, event);
    case "run-ended":
      return end(fold.top, event);
    default:
      return addToLastVisit(frame, event);
  }
}

export function foldEvents(events: readonly RunEvent[], count = events.length): Fold {
  const top: Frame = { id: TOP, state: new Map(), visits: [] };
  const fold = { top, frames: new Map([[TOP, top]]) };
  for (const event of events.slice(0, count)) {
    const frame = fold.frames.get(event.frame ?? TOP);
    if (event.type === "frame-started") startFrame(fold, event);
    else if (frame) apply(fold, frame, event);
  }
  return fold;
}

export const stateOf = (frame: Frame): JsonObject => Object.fromEntries(frame.state);

/** The frame and those around it, outermost first. */
export function chainOf(frame: Frame): Frame[] {
  return frame.owner ? [...chainOf(frame.owner.frame), frame] : [frame];
}

/** The called flow that a frame belongs to, if it is not the run's own. */
export function calledFlowOf(frame: Frame): string | undefined {
  return chainOf(frame).findLast((ancestor) => ancestor.opening?.kind === "subflow")?.opening?.flowId ?? undefined;
}

/** The visits that the canvas of this frame shows: its own, those around it and those inside it, in one flow. */
export function visitsAround(frame: Frame): Visit[] {
  const isCall = (other: Frame) => other.opening?.kind === "subflow";
  const chain = chainOf(frame);
  const around = chain.slice(Math.max(chain.findLastIndex(isCall), 0), -1).flatMap((ancestor) => ancestor.visits);
  const within = (outer: Frame): Visit[] =>
    outer.visits.flatMap((visit) => [visit, ...visit.inner.filter((inner) => !isCall(inner)).flatMap(within)]);
  return [...around, ...within(frame)];
}
