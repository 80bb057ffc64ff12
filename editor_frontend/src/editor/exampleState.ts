import { queryOptions } from "@tanstack/react-query";
import { api, withQuery } from "../api/client";
import { isObject } from "../api/json";
import type { FlowTest, Run } from "../api/schema";

/** The state of the latest run, or else the input of a saved test. */
export const exampleStateQuery = (flowId: string) =>
  queryOptions({
    queryKey: ["example-state", flowId],
    async queryFn() {
      const [run] = (await api.get<{ results: { id: string }[] }>(withQuery("runs/", { flow: flowId, limit: 1 })))
        .results;
      const state = run
        ? (await api.get<Run>(`runs/${run.id}/`)).state
        : (await api.get<{ results: FlowTest[] }>(`flows/${flowId}/tests/`)).results[0]?.input;
      return isObject(state) ? state : null;
    },
    structuralSharing: false,
  });
