// Warnings that come from the workspace around a flow: its AI providers.
import { useQuery } from "@tanstack/react-query";
import { useMemo } from "react";
import { crewQuery } from "../agents/kinds";
import { useMay } from "../api/people";
import { connectionsQuery } from "../connections/queries";
import type { Flow, Step } from "../flow/model";
import { everyStep } from "../flow/places";
import { warningAt } from "../flow/slips";
import { getIn } from "../flow/tree";
import type { Problem } from "../flow/unfinished";

export function useWorkspaceWarnings(flow: Flow): Problem[] {
  const { author } = useMay();
  // Each is read only for a flow that needs it, and again on coming back from the tab in which it was mended.
  const when = (needs: (step: Step) => unknown) => ({
    enabled: author && everyStep(flow).some(needs),
    refetchOnWindowFocus: "always" as const,
  });
  const agents = useQuery({ ...crewQuery("agent"), ...when((step) => step.agentId) }).data;
  const connections = useQuery({ ...connectionsQuery, ...when((step) => step.agentId) }).data;

  return useMemo(() => {
    const warnings: Problem[] = [];
    for (const step of everyStep(flow)) {
      const agent = agents?.find(({ id }) => id === step.agentId);
      const provider = getIn(agent?.published, ["connection"]);
      if (typeof provider === "string" && connections?.every(({ name }) => name !== provider)) {
        const message = `This agent’s provider, “${provider}”, is not connected. Open the agent and choose one that is.`;
        warnings.push(warningAt(step, ["agentId"], message));
      }
    }
    return warnings;
  }, [flow, agents, connections]);
}
