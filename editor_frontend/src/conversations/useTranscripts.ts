import { useThrottledValue } from "@mantine/hooks";
import { keepPreviousData, useQuery } from "@tanstack/react-query";
import { useEffect, useState } from "react";
import { batched } from "../api/batching";
import { api, withQuery } from "../api/client";
import type { RunEvent, Transcripts } from "../api/schema";
import { overhear, type Push } from "../api/socket";
import { withPush, type Writings } from "./liveText";

const REFRESH_MS = 400;

const changesTranscripts = ({ type, transcript }: RunEvent) =>
  transcript != null || type === "step-stopped" || type === "run-ended";

/** A step's conversations. `seq` is the latest event that they are sure to reflect. */
export function useTranscripts(runId: string, step: string, events: RunEvent[]) {
  const seq = useThrottledValue(events.findLast(changesTranscripts)?.seq ?? 0, REFRESH_MS);
  return useQuery({
    queryKey: ["transcripts", runId, step, seq],
    queryFn: async () => ({ ...(await api.get<Transcripts>(withQuery(`runs/${runId}/transcripts/`, { step }))), seq }),
    placeholderData: keepPreviousData,
    staleTime: Infinity,
    gcTime: 0,
  });
}

/** It relies on the page's own subscription to the run. */
export function useWritings(runId: string): Writings {
  const [writings, setWritings] = useState<Writings>(new Map());
  useEffect(() => {
    const receive = batched((pushes: Push[]) => setWritings((old) => pushes.reduce(withPush, old)));
    return overhear((push) => "runId" in push && push.runId === runId && receive(push));
  }, [runId]);
  return writings;
}
