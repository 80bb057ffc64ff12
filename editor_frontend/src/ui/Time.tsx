import { useSyncExternalStore } from "react";
import { showRelative, showTime } from "../flow/format";

const TICK_MS = 10_000;

function tick(onTick: () => void): () => void {
  const timer = setInterval(onTick, TICK_MS);
  return () => clearInterval(timer);
}

/** The time, to within a few seconds. */
export function useNow(): number {
  return useSyncExternalStore(tick, () => Date.now() - (Date.now() % TICK_MS));
}

/** "5 minutes ago", kept current, with the exact time on hover. */
export function Time({ at }: { at: string }) {
  return (
    <time dateTime={at} title={showTime(at)} style={{ whiteSpace: "nowrap" }}>
      {showRelative(at, useNow())}
    </time>
  );
}
