import { useCallback, useLayoutEffect, useRef } from "react";

/** One function for the component's whole life, which calls the latest handler. It lets a memoised child be skipped. */
export function useStable<Given extends unknown[]>(handler: ((...given: Given) => unknown) | undefined) {
  const latest = useRef(handler);
  useLayoutEffect(() => {
    latest.current = handler;
  });
  return useCallback((...given: Given) => void latest.current?.(...given), []);
}
