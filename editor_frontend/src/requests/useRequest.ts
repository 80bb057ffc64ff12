import { useEffect } from "react";
import { invalidate, queryClient, useGet } from "../api/queries";
import type { RequestView } from "../api/schema";
import { listen } from "../api/socket";

/** The request that a run is part of, kept current. It follows the request from one run to the next. */
export function useRequest(runId: string) {
  const query = useGet<RequestView>(["request", runId], `runs/${encodeURIComponent(runId)}/request/`, { gcTime: 0 });
  const id = query.data?.id;
  useEffect(() => {
    if (!id) return;
    const key = ["request", runId];
    const known = () => queryClient.getQueryState<RequestView>(key);
    return listen({
      subscribe: () => ({ subscribe: "request", id }),
      unsubscribe: { unsubscribe: "request", id },
      receive: (push) => {
        if (push.type === "request" && push.runId === id && push.seq > (known()?.data?.seq ?? 0)) void invalidate(key);
      },
      poll: () => invalidate(key).then(() => known()?.error ?? null),
    });
  }, [id, runId]);
  return query;
}
