import { useEffect, useRef } from "react";
import type { Edit } from "../flow/edits";
import { findStep } from "../flow/places";
import type { Problem } from "./checking";
import type { DraftState } from "./saving/useDraft";

/** A new approval starts able to send back. Where the checker does not allow that, this turns it off again. */
export function useSendingBack({ flow, amend }: DraftState, problems: Problem[], isCurrent: boolean): void {
  const checkedRef = useRef(flow);
  useEffect(() => {
    if (!isCurrent) return;
    const before = checkedRef.current;
    checkedRef.current = flow;
    const edits = problems
      .filter(({ code, spot }) => code === "sent-back-after-change" && spot.keys[0] === "sendBack")
      .filter(({ spot }) => !findStep(before, spot.step))
      .map(({ spot }): Edit => ({ type: "set", spot: { step: spot.step, keys: [] }, values: { sendBack: undefined } }));
    if (edits.length) amend(edits);
  }, [flow, amend, problems, isCurrent]);
}
