/** How visits are drawn on the canvas. */
import { START, type StepMark, type StepState, type Trail } from "../canvas/scene";
import { callsOf, type CallIndex } from "./calls";
import type { Visit } from "./fold";
import { whyUnanswered } from "./unanswered";

function waits(visit: Visit): boolean {
  const inside = visit.inner.flatMap((frame) => frame.visits.slice(-1)).filter(({ status }) => status === "open");
  if (inside.length) return inside.every(waits);
  const last = visit.events.findLast((event) => event.type === "step-started" || event.type === "step-failed");
  return (last?.question ?? last?.until ?? last?.signal ?? last?.retryAt) != null;
}

/** What became of the calls says more than how their step ended. */
function stateOfCalls(visits: Visit[], index: CallIndex): StepState | undefined {
  const calls = visits.flatMap((visit) => callsOf(visit, index));
  if (calls.some((call) => call.inDoubt && !call.held)) return "unknown";
  if (calls.some((call) => call.inDoubt)) return "held";
  if (calls.some((call) => call.stopped && call.outcome === "sending")) return "sending";
  // A step that holds others is not done just because one call inside it went through.
  const own = visits.some((visit) => visit.inner.length || visit.status === "open") ? [] : calls;
  if (own.some((call) => call.enteredBy)) return "entered";
  const isOnlyCall = (visit: Visit) => visit.events.every((event) => event.transcript == null);
  const wentThrough = own.some((call) => call.stopped && call.outcome === "done") && visits.every(isOnlyCall);
  return wentThrough && !visits.some((visit) => visit.status === "failed") ? "sent" : undefined;
}

export function stateOf(visits: Visit[], calls: CallIndex): StepState {
  const ofCalls = stateOfCalls(visits, calls);
  if (ofCalls) return ofCalls;
  const open = visits.filter((visit) => visit.status === "open");
  if (open.length) return open.every(waits) ? "waiting" : "current";
  // Each item's latest visit counts, so that one failed item among many still shows.
  const latest = [...new Map(visits.map((visit) => [visit.frame.state, visit])).values()];
  const failed = latest.filter((visit) => visit.status === "failed").map(whyUnanswered);
  if (failed.includes(undefined)) return "failed";
  if (failed.length) return failed.includes("expired") ? "expired" : "unasked";
  if (latest.some((visit) => visit.events.some((event) => event.byDefault))) return "defaulted";
  if (latest.some((visit) => visit.status === "stopped")) return "stopped";
  return latest.some((visit) => visit.status === "completed") ? "visited" : "skipped";
}

function badgeOf(visits: Visit[]): string | undefined {
  if (visits.some((visit) => visit.events.some((event) => event.type === "notice"))) return "Notice";
  return visits.length > 1 ? `${visits.length}×` : undefined;
}

/** Where the run is, or ended. A failure that it carried on from does not count. */
function currentVisit(visits: Visit[]): Visit | undefined {
  return (
    visits.findLast(({ status }) => status === "open") ??
    visits.findLast((visit) => visit.status === "failed" && visit === visit.frame.visits.at(-1)) ??
    visits.at(-1)
  );
}

export function trailOf(visits: Visit[], calls: CallIndex = new Map()): Trail {
  const byStep = new Map<string, Visit[]>();
  const route = new Map<string, [string, string]>();
  for (const visit of visits) {
    const same = byStep.get(visit.step);
    if (same) same.push(visit);
    else byStep.set(visit.step, [visit]);
    const next = visit.events.findLast((event) => event.next != null)?.next;
    if (next != null) route.set(`${visit.step}\n${next}`, [visit.step, next]);
  }
  const marks = [...byStep].map(([step, all]): [string, StepMark] => [
    step,
    { state: stateOf(all, calls), badge: badgeOf(all) },
  ]);
  return { marks: Object.fromEntries(marks), route: [...route.values()], at: currentVisit(visits)?.step ?? START };
}
