import { queryOptions, useQuery } from "@tanstack/react-query";
import { useEffect, useEffectEvent } from "react";
import { api } from "../../api/client";
import type { Json } from "../../api/json";
import type { Comparison } from "../../api/schema";
import type { StepMark } from "../../canvas/FlowCanvas";
import { withRemovedSteps } from "../../flow/comparison";
import { humanize } from "../../ui/format";

export const comparisonQuery = (before: Json | undefined, after: Json | undefined) =>
  queryOptions({
    queryKey: ["comparison", before, after],
    queryFn: ({ signal }) => api.post<Comparison>("compare/", { before, after }, { signal }),
    enabled: before !== undefined && after !== undefined,
    gcTime: 0,
  });

export type ShowComparison = (view: { definition: Json; marks: Record<string, StepMark> } | null) => void;

/** Compares two definitions, and has that drawn on the canvas for as long as the caller is mounted. */
export function useComparison(before: Json | undefined, after: Json | undefined, onShow: ShowComparison) {
  const query = useQuery(comparisonQuery(before, after));
  const comparison = query.data;
  const show = useEffectEvent(onShow);
  useEffect(() => {
    if (!comparison || !before || !after) return;
    const marks = (["added", "removed", "changed"] as const).flatMap((state) =>
      comparison[state].map((step): [string, StepMark] => [step, { state, badge: humanize(state) }]),
    );
    show({ definition: withRemovedSteps(before, after), marks: Object.fromEntries(marks) });
    return () => show(null);
  }, [comparison, before, after]);

  return query;
}
