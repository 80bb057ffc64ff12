// Problems as you type: the server's checker, and what the editor can see by itself.
import { useEffect, useMemo, useRef, useState } from "react";
import { api } from "../api/client";
import type { Schemas } from "../api/schema";
import type { Flow } from "../flow/model";
import { findStep, spotAt } from "../flow/places";
import { writeFlow } from "../flow/reading";
import { unheededAnswers } from "../flow/refusals";
import { slipsIn } from "../flow/slips";
import { limitIsAutomatic, withProposedLimit } from "../flow/stepLimit";
import { startsWith } from "../flow/tree";
import { type Problem, fillGaps } from "../flow/unfinished";
import { useWorkspaceWarnings } from "./surroundings";

export type ValueType = Schemas["ReachType"];
export type Reach = Schemas["Reach"];
export type Bounds = Schemas["Bounds"];

const [PAUSE_MS, RETRY_MS] = [120, 5000];

export async function checkFlow(flow: Flow, signal?: AbortSignal) {
  const { filled, gaps } = fillGaps(limitIsAutomatic(flow) ? withProposedLimit(flow, Infinity) : flow);
  const report = await api.post<Schemas["CheckReport"]>("check/", { definition: writeFlow(filled) }, { signal });
  const problems = [...report.faults, ...report.workspaceWarnings]
    .map(({ at, code, severity, message }): Problem => ({ spot: spotAt(filled, at), code, severity, message }))
    .filter(({ spot }) => !gaps.some((gap) => gap.spot.step === spot.step && startsWith(spot.keys, gap.spot.keys)));
  return { problems, bounds: report.bounds ?? undefined, reach: report.reach ?? undefined };
}

interface Checked extends Partial<Awaited<ReturnType<typeof checkFlow>>> {
  flow?: Flow;
  error?: Error;
}

/** Not a query: each change of a query's state would draw the whole editor again, on every keystroke. */
export function useChecking(flow: Flow) {
  const warnings = useWorkspaceWarnings(flow);
  const [checked, setChecked] = useState<Checked>({});
  const lastEditRef = useRef(-Infinity);
  useEffect(() => {
    const stop = new AbortController();
    async function check() {
      try {
        const report = await checkFlow(flow, stop.signal);
        if (!stop.signal.aborted) setChecked({ ...report, flow });
      } catch (error) {
        if (stop.signal.aborted) return;
        setChecked((old) => ({ ...old, error: error as Error }));
        timer = setTimeout(() => void check(), RETRY_MS);
      }
    }
    // A lone edit is checked at once; in a burst of typing, only the pauses are.
    let timer: ReturnType<typeof setTimeout> | undefined;
    if (performance.now() - lastEditRef.current < PAUSE_MS) timer = setTimeout(() => void check(), PAUSE_MS);
    else void check();
    lastEditRef.current = performance.now();
    // A flow that this one runs may have been published in another tab.
    window.addEventListener("focus", () => void check(), { signal: stop.signal });
    return () => {
      clearTimeout(timer);
      stop.abort();
    };
  }, [flow]);

  const problems = useMemo(() => {
    const current = (checked.problems ?? []).filter(({ spot }) => spot.step === null || findStep(flow, spot.step));
    const all = [...fillGaps(flow).gaps, ...current, ...unheededAnswers(flow), ...slipsIn(flow), ...warnings];
    return all.sort((a, b) => a.severity.localeCompare(b.severity));
  }, [flow, checked, warnings]);
  return { ...checked, problems, isCurrent: checked.flow === flow };
}
