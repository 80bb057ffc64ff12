import { queryOptions, useQuery } from "@tanstack/react-query";
import { useEffect, useEffectEvent } from "react";
import { api } from "../api/client";
import { versionQuery } from "../api/flows";
import type { Json } from "../api/json";
import type { Comparison } from "../api/schema";
import type { StepMark } from "../canvas/scene";
import { withRemovedSteps } from "../flow/comparison";

export const comparisonQuery = (before: Json | undefined, after: Json | undefined) =>
  queryOptions({
    queryKey: ["comparison", before, after],
    queryFn: ({ signal }) => api.post<Comparison>("compare/", { before, after }, { signal }),
    enabled: before !== undefined && after !== undefined,
    gcTime: 0,
  });

/** A flow's definition against its published version. `query` is the one to wait for, or that failed. */
export function useChangesSincePublished(flowId: string, published: number | undefined, definition: Json | undefined) {
  const before = useQuery({ ...versionQuery(flowId, published ?? 0), enabled: !!published });
  const comparison = useQuery(comparisonQuery(before.data?.definition, definition));
  return { published, comparison: comparison.data, query: before.error ? before : comparison };
}

/** Two versions as one drawing, seen from a step that differs. */
export interface Compared {
  definition: Json;
  marks: Record<string, StepMark>;
  focus: string | undefined;
}

export type ShowComparison = (view: Compared | null) => void;

/** Compares two definitions, and has that drawn on the canvas for as long as the caller is mounted. */
export function useComparison(before: Json | undefined, after: Json | undefined, onShow: ShowComparison) {
  const query = useQuery(comparisonQuery(before, after));
  const comparison = query.data;
  const show = useEffectEvent(onShow);
  useEffect(() => {
    if (!comparison || !before || !after) return;
    const marks = (["added", "removed", "changed"] as const).flatMap((state) =>
      comparison[state].map((step): [string, StepMark] => [step, { state }]),
    );
    show({ definition: withRemovedSteps(before, after), marks: Object.fromEntries(marks), focus: marks[0]?.[0] });
    return () => show(null);
  }, [comparison, before, after]);

  return query;
}
