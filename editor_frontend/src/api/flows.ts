import { queryOptions, useQuery } from "@tanstack/react-query";
import { api } from "./client";
import { getAll } from "./paging";
import type { FlowDetail, FlowSummary, Version } from "./schema";

export const flowQuery = (id: string) =>
  queryOptions({ queryKey: ["flow", id, "summary"], queryFn: () => api.get<FlowDetail>(`flows/${id}/`), gcTime: 0 });

// Structural sharing would take a definition apart key by key, and lose one called "__proto__".
export const editedFlowQuery = (id: string) => queryOptions({ ...flowQuery(id), structuralSharing: false });

export const allFlowsQuery = queryOptions({ queryKey: ["flows", "all"], queryFn: () => getAll<FlowSummary>("flows/") });

const archivedFlowsQuery = queryOptions({
  queryKey: ["flows", "all", "archived"],
  queryFn: () => getAll<FlowSummary>("flows/?archived=true"),
});

/** For a filter on the past, which archived flows have too. */
export function useFlowChoices() {
  const flows = [...(useQuery(allFlowsQuery).data ?? []), ...(useQuery(archivedFlowsQuery).data ?? [])];
  return flows.map(({ id, name, archived }) => ({ value: id, label: archived ? `${name} (archived)` : name }));
}

export const versionQuery = (id: string, version: number, kind = "flow") =>
  queryOptions({
    queryKey: ["version", id, version, kind],
    queryFn: () => api.get<Version>(`${kind}s/${id}/versions/${version}/`),
    staleTime: Infinity,
  });
