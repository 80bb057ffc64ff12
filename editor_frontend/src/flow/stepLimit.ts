// `maxSteps` follows the flow's worst case until its author sets another number.
// `layout.proposedSteps` remembers the editor's own number, which tells the two apart.
import { LIMITS } from "../api/draft.generated";
import type { Flow } from "./model";
import { getIn, isTree, same, setIn } from "./tree";

export const LEAST_PROPOSED = 100;
const FOR_CYCLES = 10_000;

export const limitIsAutomatic = (flow: Flow): boolean =>
  flow.budget?.maxSteps === undefined || same(flow.budget.maxSteps, getIn(flow.layout, ["proposedSteps"]));

/** `worstCase` is null for a flow that can go round in circles. */
export const proposedLimit = (worstCase: number | null): number =>
  Math.min(LIMITS.budgetSteps, Math.max(LEAST_PROPOSED, worstCase ?? FOR_CYCLES));

export function withProposedLimit(flow: Flow, worstCase: number | null): Flow {
  const limit = proposedLimit(worstCase);
  const limited = setIn(flow, ["budget", "maxSteps"], limit);
  return flow.layout === undefined || isTree(flow.layout)
    ? setIn(limited, ["layout", "proposedSteps"], limit)
    : limited;
}
