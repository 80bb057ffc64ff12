// Problems as you type, from the server's checker.
import { useEffect, useMemo, useRef, useState } from "react";
import { api } from "../api/client";
import type { Schemas } from "../api/schema";
import type { Flow, Spot } from "../flow/model";
import { findStep, spotAt } from "../flow/places";
import { writeFlow } from "../flow/reading";
import { limitIsAutomatic, withProposedLimit } from "../flow/stepLimit";

export type ValueType = Schemas["ReachType"];
export type Reach = Schemas["Reach"];
export type Breach = Schemas["Breach"];
export type Bounds = Schemas["Bounds"];

export interface Problem extends Pick<Schemas["Fault"], "code" | "severity" | "message" | "breach"> {
  spot: Spot;
}

const PAUSE_MS = 120;
const RETRY_MS = 5000;
/** A problem is shown at its step, so its message need not begin by naming that. */
const STEP_PREFIX = /^“[^”]*”: /;

export async function checkFlow(flow: Flow, signal?: AbortSignal) {
  const definition = writeFlow(limitIsAutomatic(flow) ? withProposedLimit(flow, Infinity) : flow);
  const report = await api.post<Schemas["CheckReport"]>("check/", { definition }, { signal });
  const problems = [...report.faults, ...report.workspaceWarnings].map(
    ({ at, code, severity, message, breach }): Problem => ({
      spot: spotAt(flow, at),
      code,
      severity,
      breach,
      message: message.replace(STEP_PREFIX, ""),
    }),
  );
  return {
    problems,
    bounds: report.bounds ?? undefined,
    reach: report.reach ?? undefined,
  };
}

interface Checked extends Partial<Awaited<ReturnType<typeof checkFlow>>> {
  flow?: Flow;
  error?: Error;
}

/** Not a query: each change of a query's state would draw the whole editor again, on every keystroke. */
export function useChecking(flow: Flow) {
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

  const problems = useMemo(
    () => (checked.problems ?? []).filter(({ spot }) => spot.step === null || findStep(flow, spot.step)),
    [flow, checked],
  );
  return { ...checked, problems, isCurrent: checked.flow === flow };
}
