import { queryOptions } from "@tanstack/react-query";
import { api } from "../../api/client";
import type { Json } from "../../api/json";
import type { Comparison } from "../../api/schema";

export const comparisonQuery = (before: Json | undefined, after: Json | undefined) =>
  queryOptions({
    queryKey: ["comparison", before, after],
    queryFn: ({ signal }) => api.post<Comparison>("compare/", { before, after }, { signal }),
    enabled: before !== undefined && after !== undefined,
    gcTime: 0,
  });
