import { useEffect, useState } from "react";
import { batched } from "../api/batching";
import { api } from "../api/client";
import { getAll } from "../api/paging";
import type { Run, RunEvent } from "../api/schema";
import { listen, type Push } from "../api/socket";

const EVENTS_A_PAGE = 10_000;

interface LiveRun {
  run?: Run;
  events: RunEvent[];
  error: Error | null;
}

/** The socket and polling overlap. Only the very next event is taken, so there is no gap and no repeat. */
export function withEvents(known: RunEvent[], received: RunEvent[]): RunEvent[] {
  const events = [...known];
  for (const event of received) if (event.seq === events.length + 1) events.push(event);
  return events.length > known.length ? events : known;
}

function follow(id: string, withHistory: boolean, show: (live: LiveRun) => void) {
  let live: LiveRun = { events: [], error: null };
  const update = (runs: Run[], events: RunEvent[]) => {
    const run = runs.reduce((known, received) => (known && known.seq > received.seq ? known : received), live.run);
    show((live = { run, events: run?.erasedAt ? [] : withEvents(live.events, events), error: null }));
  };
  const poll = async () => {
    try {
      const run = await api.get<Run>(`runs/${id}/`);
      const isBehind = withHistory && !!run.state && !run.erasedAt && run.seq > live.events.length;
      update(
        [run],
        isBehind ? await getAll<RunEvent>(`runs/${id}/events/?after=${live.events.length}&limit=${EVENTS_A_PAGE}`) : [],
      );
    } catch (error) {
      show((live = { ...live, error: error as Error }));
    }
    return live.error;
  };
  const receive = batched((pushes: Push[]) =>
    update(
      pushes.flatMap((push) => (push.type === "run" && push.run.id === id ? [push.run] : [])),
      pushes.flatMap((push) => (push.type === "event" && push.runId === id ? [push.event] : [])),
    ),
  );
  return listen({
    subscribe: () => ({ subscribe: "run", id, after: live.events.length }),
    unsubscribe: { unsubscribe: "run", id },
    receive: (push) => (push.type === "run" || push.type === "event") && receive(push),
    poll,
  });
}

/** A run and its history, kept current. Give the component a `key` per run. */
export function useLiveRun(id: string, withHistory: boolean): LiveRun {
  const [live, setLive] = useState<LiveRun>({ events: [], error: null });
  useEffect(() => follow(id, withHistory, setLive), [id, withHistory]);
  return live;
}
