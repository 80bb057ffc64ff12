import { keepPreviousData, queryOptions } from "@tanstack/react-query";
import { api } from "../../api/client";
import type { Json } from "../../api/json";
import { getAll } from "../../api/paging";
import type { FlowTest, TestReport } from "../../api/schema";

export const savedTestsQuery = (flowId: string) =>
  queryOptions({ queryKey: ["tests", flowId, "saved"], queryFn: () => getAll<FlowTest>(`flows/${flowId}/tests/`) });

export const verdictsQuery = (flowId: string, definition: Json | undefined) =>
  queryOptions({
    queryKey: ["tests", flowId, "verdicts", definition],
    queryFn: ({ signal }) => api.post<TestReport>(`flows/${flowId}/tests/run/`, { definition }, { signal }),
    enabled: definition !== undefined,
    placeholderData: keepPreviousData,
    gcTime: 0,
  });
