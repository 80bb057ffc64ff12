// Problems as you type: the server's checker, and what the editor can see by itself.
import { useDebouncedValue } from "@mantine/hooks";
import { keepPreviousData, useQuery } from "@tanstack/react-query";
import { useMemo } from "react";
import { api } from "../api/client";
import { stringifyJson } from "../api/json";
import type { Schemas } from "../api/schema";
import { inScreenWords } from "../flow/labels";
import type { Flow } from "../flow/model";
import { findStep, ownersOf, spotAt } from "../flow/places";
import { writeFlow } from "../flow/reading";
import { unheededAnswers } from "../flow/refusals";
import { limitIsAutomatic, withProposedLimit } from "../flow/stepLimit";
import { startsWith } from "../flow/tree";
import { type Problem, fillGaps } from "../flow/unfinished";

export type ValueType = Schemas["ReachType"];
export type Reach = Schemas["Reach"];
export type Bounds = Schemas["Bounds"];

const PAUSE_MS = 40;

export async function checkFlow(flow: Flow, signal?: AbortSignal) {
  const { filled, gaps } = fillGaps(limitIsAutomatic(flow) ? withProposedLimit(flow, Infinity) : flow);
  const report = await api.post<Schemas["CheckReport"]>("check/", { definition: writeFlow(filled) }, { signal });
  const problems = report.faults

    .map(({ at, severity, message }): Problem => {
      const spot = spotAt(filled, at);
      return { spot, severity, message: inScreenWords(flow, message, ownersOf(flow, spot.step)) };
    })
    .filter(({ spot }) => !gaps.some((gap) => gap.spot.step === spot.step && startsWith(spot.keys, gap.spot.keys)));
  return { problems, bounds: report.bounds ?? undefined, reach: report.reach ?? undefined };
}

export function useChecking(flow: Flow) {
  const [settled] = useDebouncedValue(flow, PAUSE_MS);
  const text = useMemo(() => stringifyJson(settled), [settled]);
  const query = useQuery({
    queryKey: ["check", text],
    queryFn: ({ signal }) => checkFlow(settled, signal),
    placeholderData: keepPreviousData,
    structuralSharing: false,
    gcTime: 0,
  });
  const found = query.data?.problems;
  const problems = useMemo(() => {
    const current = (found ?? []).filter(({ spot }) => spot.step === null || findStep(flow, spot.step));
    const all = [...fillGaps(flow).gaps, ...current, ...unheededAnswers(flow)];
    return all.sort((a, b) => a.severity.localeCompare(b.severity));
  }, [flow, found]);
  const isCurrent = settled === flow && query.isSuccess && !query.isPlaceholderData;
  return { problems, reach: query.data?.reach, bounds: query.data?.bounds, error: query.error, isCurrent };
}
