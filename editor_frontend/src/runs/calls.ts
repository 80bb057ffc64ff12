/** What became of a run's calls. The server works that out; this file fetches it and finds it again. */
import { queryOptions, keepPreviousData } from "@tanstack/react-query";
import { api } from "../api/client";
import type { Run, RunEvent, Schemas } from "../api/schema";
import { plural } from "../flow/format";
import type { Visit } from "./fold";
import { isOver } from "./StatusBadge";

export type Call = Schemas["CallSummary"];
/** Each call, under the `seq` of every event about it. */
export type CallIndex = ReadonlyMap<number, Call>;

/** It is fetched again whenever `seq` changes. */
export const callsQuery = (id: string, seq: number) =>
  queryOptions({
    queryKey: ["run-calls", id, seq],
    queryFn: () => api.get<Schemas["RunCalls"]>(`runs/${id}/calls/`),
    placeholderData: keepPreviousData,
    gcTime: 0,
  });

const isIrregular = ({ type, status }: RunEvent) =>
  ["step-failed", "step-stopped", "late-result"].includes(type) || status === "interrupted" || status === "aborted";

/** The server reads the whole history for it, so a run under way asks only after a failure or a stop. */
export function seqOfCallNews(run: Run, events: RunEvent[]): number {
  if (isOver(run) || (!events.length && run.status === "waiting")) return run.seq;
  return events.findLast(isIrregular)?.seq ?? 0;
}

/** Only the calls whose last event is among the first `position`, so that a rewound run claims no more than it knew. */
export function indexCalls(calls: Call[], position = Infinity): CallIndex {
  const known = calls.filter(({ events }) => (events.at(-1) ?? Infinity) <= position);
  return new Map(known.flatMap((call) => call.events.map((seq) => [seq, call])));
}

/** Those of the visit itself and of all the steps inside it. */
export function callsOf(visit: Visit, index: CallIndex): Call[] {
  if (!index.size) return [];
  const own = new Set(visit.events.flatMap((event) => index.get(event.seq) ?? []));
  return [...own, ...visit.inner.flatMap((frame) => frame.visits.flatMap((inner) => callsOf(inner, index)))];
}

/** Whether it did not simply get its reply. */
export const isNotable = (call: Call) => call.inDoubt || call.stopped || !!call.enteredBy;

export const mayHaveHappened = (call: Call) => call.inDoubt || call.outcome === "done" || call.outcome === "sending";

/** A run that was cut short also names what went through, because someone may start it again. */
export function callsToMention({ status, sentBack }: Pick<Run, "status" | "sentBack">, calls: Call[]): Call[] {
  const isCutShort = status === "failed" || (status === "cancelled" && !sentBack);
  return calls.filter((call) => isNotable(call) || (isCutShort && mayHaveHappened(call)));
}

/** A sentence for each step and outcome, with those in doubt first. */
export function callsInWords(calls: Call[]): string[] {
  const counts = new Map<string, number>();
  for (const { label, description } of calls.toSorted((a, b) => Number(b.inDoubt) - Number(a.inDoubt))) {
    const line = `“${label}”: ${description}`;
    counts.set(line, (counts.get(line) ?? 0) + 1);
  }
  return [...counts].map(([line, count]) => (count > 1 ? `${line} (${plural(count, "call")}).` : `${line}.`));
}
