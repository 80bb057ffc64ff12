/** Questions that came to no decision. A run leaves them all by one exit, so only its events tell why. */
import type { RunEvent } from "../api/schema";
import type { Visit } from "./fold";

/** A loop around the question fails with the same error, and does not count. */
export const isUnanswered = ({ type, step, error }: RunEvent) =>
  type === "step-failed" && error?.kind === "nobody" && error.step === step;

/** The events that began a question for which no card could be opened. */
export function neverAsked(events: RunEvent[]): Set<RunEvent> {
  const found = new Set<RunEvent>();
  const beginning = new Map<RunEvent["frame"], RunEvent>();
  for (const event of events) {
    const start = beginning.get(event.frame);
    if (event.type === "step-started") beginning.set(event.frame, event);
    else if (event.type === "card-opened") beginning.delete(event.frame);
    else if (start && isUnanswered(event)) found.add(start);
  }
  return found;
}

/** For a visit that ended without a decision. */
export function whyUnanswered({ status, events }: Visit): "expired" | "unasked" | undefined {
  const failure = events.findLast((event) => event.type === "step-failed");
  if (status !== "failed" || !failure || !isUnanswered(failure)) return undefined;
  const start = events.findLast((event) => event.type === "step-started");
  return start && neverAsked(events).has(start) ? "unasked" : "expired";
}
