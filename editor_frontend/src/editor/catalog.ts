// What the server knows that a flow can use.
import { queryOptions, useQuery } from "@tanstack/react-query";
import { api, withQuery } from "../api/client";
import { type Json, isObject } from "../api/json";
import type { FlowTest, Run } from "../api/schema";

export interface Schema {
  type?: string | string[];
  title?: string;
  description?: string;
  default?: Json;
  enum?: Json[];
  properties?: Record<string, Schema>;
  required?: string[];
  items?: Schema;
  anyOf?: Schema[];
}

export interface Tool {
  name: string;
  title: string;
  description: string;
  inputSchema: Schema;
}

const NO_TOOLS: Tool[] = [];

export function useTools(): Tool[] {
  const query = useQuery({
    queryKey: ["tools"],
    queryFn: () => api.get<{ results: Tool[] }>("tools/"),
    staleTime: 60_000,
  });
  return query.data?.results ?? NO_TOOLS;
}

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
